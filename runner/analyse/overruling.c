#include "analyse/overruling.h"

#include <math.h>

#include "analyse/bouts.h"
#include "analyse/rounds.h"
#include "base/statistics.h"
#include "base/text.h"

// They may be of calls that have not warmed up.
void comparison_judge_glimpses(Comparison *comparison, const json_t *glimpses)
{
    enum { PAST_ANY_WARM_UP = 5 };
    for (guint i = 0; i < comparison->changes->len; i++) {
        Changed *changed = &g_array_index(comparison->changes, Changed, i);
        double call_s = json_number_value(json_object_get(glimpses, changed->item.id));
        if (changed->status != STATUS_PENDING || !(call_s > PAST_ANY_WARM_UP * changed->old_time_s))
            continue;
        changed->change = CHANGE_SLOWER;
        changed->fails = true;
        changed->new_time_s = call_s;
        changed->ratio = (Interval){call_s / changed->old_time_s, NAN, NAN};
        changed->note = "by the calls that it made before the budget ran out";
    }
    comparison_count(comparison);
}

static void take_bout(Changed *changed, const Bout *bout, bool confirms)
{
    changed->fails = bout->change == CHANGE_SLOWER;
    if (confirms && !changed->fails) {
        changed->change = CHANGE_UNCLEAR;
        changed->note =
            bout->change == CHANGE_UNCLEAR
                ? "side by side with the last good code, the noise can explain it"
                : "it is no slower side by side with the last good code, so the host has changed";
        return;
    }
    changed->change = bout->change;
    changed->ratio = bout->ratio;
    changed->old_time_s = bout->former_s;
    changed->new_time_s = bout->present_s;
    changed->note = text_format("side by side for %u rounds", bout->rounds);
}

static void take_failure(Changed *changed, const Run *present, size_t index)
{
    changed->status = case_status(present, index, &changed->reason);
    changed->status_word = status_names[changed->status];
    changed->note = changed->reason;
    changed->change = CHANGE_MISSING;
    changed->fails = true;
}

void comparison_judge_duel(Comparison *comparison, const Run *present, const Run *former)
{
    g_autoptr(GArray) bouts = bouts_judge(present, former, comparison->history.threshold);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < present->cases->len; i++)
        g_hash_table_insert(places, (char *)run_case(present, i)->id, GSIZE_TO_POINTER(i + 1));
    for (guint i = 0; i < comparison->changes->len; i++) {
        Changed *changed = &g_array_index(comparison->changes, Changed, i);
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, changed->item.id));
        const Bout *bout = place ? &g_array_index(bouts, Bout, place - 1) : NULL;
        if (bout && status_is_failure(case_status(present, place - 1, &(const char *){NULL}))) {
            take_failure(changed, present, place - 1);
        } else if (bout && bout->change != CHANGE_MISSING) {
            take_bout(changed, bout, comparison->archive != NULL);
            comparison->lost_bouts += changed->fails;
        } else if (!comparison->archive && changed->change < CHANGE_MISSING) {
            changed->change = CHANGE_UNCLEAR;
            changed->note = "it was not measured side by side";
            changed->fails = false;
        }
    }
    if (!comparison->archive) // those of two runs move with the host
        g_array_set_size(comparison->moved, 0);
    comparison->rival = former;
    comparison_count(comparison);
}

// Infinite for a run that lacks most of the cases, or in which they failed.
static double excess_in(const Comparison *comparison, GHashTable *ids, size_t run)
{
    g_autoptr(GArray) excesses = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < comparison->changes->len; i++) {
        const Track *track = &g_array_index(comparison->history.tracks, Track, i);
        double excess = track->past[run] - log(track->usual_s);
        if (g_hash_table_contains(ids, track->id))
            g_array_append_vals(excesses, &(double){isnan(excess) ? INFINITY : excess}, 1);
    }
    return median_of((const double *)excesses->data, excesses->len);
}

// Against the night before, code that crept up by less than the threshold would always pass.
size_t comparison_last_good(const Comparison *comparison, GHashTable *ids)
{
    const History *history = &comparison->history;
    size_t best = history->runs - 1;
    double least = INFINITY;
    for (size_t run = history->runs; run-- > history->first_run;) {
        double excess = excess_in(comparison, ids, run);
        if (excess <= log1p(history->threshold) / 4)
            return run;
        best = excess < least ? run : best;
        least = fmin(least, excess);
    }
    return best;
}
