#include "analyse/precision.h"

#include <inttypes.h>
#include <math.h>

#include "analyse/baseline.h"
#include "analyse/curves.h"
#include "base/statistics.h"
#include "base/text.h"

#define CAUTION 1.15 // on the estimate of the time

enum { MOST_ROUNDS = 100 };

bool precision_is_missed(Interval interval, double precision)
{
    return precision > 0 && interval.hi > (1 + precision) * interval.value;
}

// Stein's two stages: the pilot's own t allows for a pilot that was quiet by luck.
static double rounds_for(const Estimate *pilot, double precision)
{
    if (pilot->count < 2)
        return 0;
    return ceil(pilot->variance *
                pow(student_t(CONFIDENCE, pilot->count - 1) / log1p(precision), 2));
}

// Cases that may be compared share this, and get the same rounds, so that they stay paired.
static const char *pairing_key(const Run *run, const Case *item)
{
    const char *omitted = run->baseline.kind == BASELINE_PARAM ? run->baseline.param : NULL;
    return text_format("%" PRIu64 "|%d|%s", item->point.size, item->mode == MODE_FIRST_CALL,
                       run_group_label(run, &item->point, omitted));
}

static GHashTable *rounds_by_pairing(const Run *run)
{
    GHashTable *needed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) baselines = baselines_new(run);
    g_autoptr(GPtrArray) series = curves_build(run, baselines, BY_SERIES);
    for (guint i = 0; i < series->len; i++) {
        const Curve *curve = series->pdata[i];
        for (guint j = 0; j < curve->points->len; j++) {
            const CurvePoint *point = curve_point(curve, j);
            if (!point->is_measured)
                continue;
            const char *key = pairing_key(run, run_case(run, point->winner));
            guint rounds = (guint)fmin(fmax(rounds_for(&point->time, run->precision),
                                            rounds_for(&point->speedup, run->precision)),
                                       MOST_ROUNDS);
            if (rounds > GPOINTER_TO_UINT(g_hash_table_lookup(needed, key)))
                g_hash_table_insert(needed, (char *)key, GUINT_TO_POINTER(rounds));
        }
    }
    return needed;
}

static double round_cost_s(const Run *run, size_t index)
{
    const GArray *rounds = run_rounds(run, index);
    double cost_s = 0;
    for (guint i = 0; i < rounds->len; i++)
        cost_s += round_own_time_s(&g_array_index(rounds, Round, i)) / rounds->len;
    bool has_own_process = rounds->len > 0 && run_case(run, index)->mode == MODE_FIRST_CALL;
    return cost_s + (has_own_process ? run->refinement.first_call_process_s : 0);
}

// The last round that is in reach, when each is taken by all the cases that want it.
static uint32_t last_affordable_round(const Run *run, double left_s)
{
    double costs_s[MOST_ROUNDS + 1] = {0};
    for (size_t i = 0; i < run->cases->len; i++) {
        double cost_s = round_cost_s(run, i);
        for (uint32_t round = run->rounds + 1; round <= run_case(run, i)->rounds; round++)
            costs_s[round] += cost_s;
    }
    uint32_t last = run->rounds;
    while (last < MOST_ROUNDS &&
           (left_s -= CAUTION * (costs_s[last + 1] + run->refinement.process_s)) >= 0)
        last++;
    return last;
}

void precision_choose_rounds(Run *run, double left_s)
{
    g_autoptr(GHashTable) needed = rounds_by_pairing(run);
    for (size_t i = 0; i < run->cases->len; i++) {
        Case *item = run_case(run, i);
        guint rounds = GPOINTER_TO_UINT(g_hash_table_lookup(needed, pairing_key(run, item)));
        item->rounds = MAX(rounds, run->rounds);
    }
    uint32_t last = last_affordable_round(run, left_s);
    for (size_t i = 0; i < run->cases->len; i++) {
        Case item = *run_case(run, i);
        item.rounds = MIN(item.rounds, last);
        run_set_case(run, i, &item);
    }
}
