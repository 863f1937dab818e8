#include "present/notes.h"

#include "analyse/weakness.h"
#include "base/statistics.h"
#include "base/text.h"
#include "base/units.h"
#include "present/advice.h"
#include "present/caveats.h"
#include "present/irregular_lines.h"
#include "present/joules.h"
#include "present/labels.h"
#include "present/lines.h"
#include "record/setting.h"

enum { MAX_FAILURES_SHOWN = 10, MAX_SKIPS_SHOWN = 3 };

static void add_counts(GArray *lines, const GArray *results)
{
    size_t counts[STATUS_PENDING + 1] = {0};
    const char *text = NULL;
    for (guint i = 0; i < results->len; i++)
        counts[g_array_index(results, Result, i).status]++;
    for (size_t status = 0; status <= STATUS_PENDING; status++)
        if (counts[status] > 0)
            text = text_add_word(text, ", ",
                                 text_format("%zu %s", counts[status], status_names[status]));
    lines_say(lines, LINE_CONTEXT, "%s%s%s.", text_counted(results->len, "case"), text ? ": " : "",
              text ? text : "");
}

static void add_refinement(GArray *lines, const Run *run)
{
    size_t points = 0;
    bool is_added_point = false;
    g_autoptr(GArray) added_counts = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 1; i < run->cases->len; i++) {
        const Case *item = run_case(run, i);
        if (!point_same_problem(&item->point, &run_case(run, i - 1)->point)) {
            is_added_point = item->refinement > 0;
            points += is_added_point;
        }
        if (item->refinement > 0 && !is_added_point)
            g_array_append_vals(added_counts, (double[]){item->threads}, 1);
    }
    const char *counts = NULL;
    g_array_sort(added_counts, compare_doubles);
    for (guint i = 0; i < added_counts->len; i++)
        counts = text_add_word(counts, ", ",
                               text_format("%.0f", g_array_index(added_counts, double, i)));
    if (points > 0)
        lines_say(lines, LINE_CONTEXT, "Refinement added %s near the crossings.",
                  text_counted(points, "point"));
    if (counts)
        lines_say(lines, LINE_CONTEXT, "Near the crossings these thread counts were tried too: %s.",
                  counts);
    if (run->refinement.end == REFINEMENT_OUT_OF_TIME && run->state == RUN_FINISHED)
        lines_add(
            lines, LINE_CONTEXT, NULL,
            "More points near a crossing would narrow it, but refinement may add only a third "
            "to a run's time.");
}

static void add_weakness(GArray *lines, const Analysis *analysis)
{
    Weakness weakness = weakness_find(analysis);
    if (weakness.is_serial)
        lines_say(lines, LINE_WARNING,
                  "weak baseline: it is serial, on a machine with %u cores; "
                  "a threaded variant may change the answer",
                  analysis->run->machine.cpu.cores);
    if (weakness.with_extra_threads)
        lines_say(lines, LINE_WARNING,
                  "the baseline, %s, used more threads than its row says, so "
                  "the speedups are not against that count",
                  label_series(&weakness.with_extra_threads->item));
    const Result *slow = weakness.far_under;
    if (slow)
        lines_say(lines, LINE_WARNING,
                  "weak baseline: at %s, %s reaches only %s; better CPU code may %s",
                  label_size(&slow->item.point).text, label_series(&slow->item), label_share(slow),
                  weakness.is_at_crossover ? "move the crossover" : "change the answer");
}

static void add_failures(GArray *lines, const GArray *results)
{
    size_t count = 0;
    bool at_refined_size = false;
    bool may_be_a_knob = false;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        if (!status_is_failure(result->status))
            continue;
        at_refined_size |= result->item.refinement > 0;
        may_be_a_knob |= result->status == STATUS_WRONG && settings_have_knob(&result->item);
        if (++count <= MAX_FAILURES_SHOWN)
            lines_say(lines, LINE_WARNING, "%s: %s: %s", status_names[result->status],
                      result->item.id, result->reason ? result->reason : "");
    }
    if (count > MAX_FAILURES_SHOWN)
        lines_say(lines, LINE_WARNING, "%zu more failures are in results.csv",
                  count - MAX_FAILURES_SHOWN);
    if (at_refined_size)
        lines_add(
            lines, LINE_WARNING, NULL,
            "a case failed at a point that refinement added, or at a thread count; if its code "
            "needs special ones, say so in where, or set refine: false and cpu.threads");
    if (may_be_a_knob)
        lines_add(lines, LINE_WARNING, NULL,
                  "all the values of a knob are checked against one reference; take a parameter "
                  "out of tune if it changes the right outputs");
}

static void add_asked_skips(GArray *lines, const GArray *results)
{
    const char *variants = NULL;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        if (result->skip_cause == SKIP_MAX_SIZE)
            variants = text_add_word(
                variants, "; ",
                text_format("%s %s", case_variant_name(&result->item), result->reason));
    }
    if (variants)
        lines_say(lines, LINE_CONTEXT, "Skipped as the spec asks: %s.", variants);
}

const char *notes_missing_gpu(const Analysis *analysis)
{
    size_t count = 0;
    for (guint i = 0; i < analysis->results->len; i++)
        count += analysis_result(analysis, i)->skip_cause == SKIP_NO_GPU;
    return count > 0
               ? text_format("the GPU's side was not measured, in %s: %s",
                             text_counted(count, "case"), analysis->run->machine.no_gpu_reason)
               : NULL;
}

static void add_skips(GArray *lines, const GArray *results)
{
    g_autoptr(GHashTable) reasons = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        if (result->status != STATUS_SKIPPED || !result->reason ||
            result->skip_cause == SKIP_NO_GPU || result->skip_cause == SKIP_MAX_SIZE)
            continue;
        if (g_hash_table_add(reasons, (char *)result->reason) &&
            g_hash_table_size(reasons) <= MAX_SKIPS_SHOWN)
            lines_say(lines, LINE_WARNING, "skipped: %s: %s", result->item.id, result->reason);
    }
    if (g_hash_table_size(reasons) > MAX_SKIPS_SHOWN)
        lines_add(lines, LINE_WARNING, NULL, "the other reasons for skipping are in results.csv");
}

static bool has_word(Flags flags, const char *word)
{
    return flags.words && text_add_word(flags.words, ";", word) == flags.words;
}

static void add_flags(GArray *lines, const GArray *results)
{
    Flags all = {0};
    for (guint i = 0; i < results->len; i++)
        flags_merge(&all, g_array_index(results, Result, i).flags);
    g_auto(GStrv) words = g_strsplit(all.words ? all.words : "", ";", -1);
    for (char **word = words; *word; word++) {
        size_t count = 0;
        const Result *last = NULL;
        for (guint i = 0; i < results->len; i++)
            if (has_word(g_array_index(results, Result, i).flags, *word)) {
                last = &g_array_index(results, Result, i);
                count++;
            }
        if (last && flag_warning(*word))
            lines_say(lines, LINE_WARNING, "%zu flagged %s (%s%s): %s", count, *word,
                      count > 1 ? "such as " : "", case_variant_name(&last->item),
                      flag_warning(*word));
    }
}

void notes_add(GArray *lines, const Analysis *analysis)
{
    if (analysis->run->shard_count > 0)
        lines_say(lines, LINE_CONTEXT, "This is shard %u of %u; gpuexp merge joins them.",
                  analysis->run->shard, analysis->run->shard_count);
    caveats_add_context(lines, analysis);
    guint routine = lines->len;
    add_refinement(lines, analysis->run);
    lines_add(lines, LINE_CONTEXT, NULL, advice_note(analysis));
    lines_mark_extra(lines, routine);
    joules_add_notes(lines, analysis->run);
    add_counts(lines, analysis->results);
    add_asked_skips(lines, analysis->results);
    irregular_add_notes(lines, analysis);
    if (analysis->run->state != RUN_FINISHED)
        lines_add(lines, LINE_WARNING, NULL, "this run did not finish, so its results are partial");
    lines_add(lines, LINE_WARNING, NULL, notes_missing_gpu(analysis));
    add_weakness(lines, analysis);
    caveats_add_warnings(lines, analysis);
    add_failures(lines, analysis->results);
    add_skips(lines, analysis->results);
    add_flags(lines, analysis->results);
}
