#include "present/notes.h"

#include "analyse/weakness.h"
#include "base/text.h"
#include "base/units.h"
#include "present/evidence.h"
#include "present/labels.h"
#include "present/lines.h"

enum { MAX_FAILURES_SHOWN = 10, MAX_SKIPS_SHOWN = 3 };

static const char *explain_flag(const char *flag)
{
    static const char *const explanations[][2] = {
        {FLAG_UNSETTLED, "times were still falling; set warmup to a longer duration"},
        {FLAG_SHORT_WARMUP,
         "calls too long for warm-up to rule out a slow start; set warmup to a count"},
        {FLAG_SYNCHRONISES, "the variant waits for the GPU, so device_time_s includes launch gaps"},
        {FLAG_OTHER_STREAM,
         "work ran on a stream that events cannot see, so there is no device_time_s"},
        {FLAG_OVERSUBSCRIBED, "more threads than usable cores"},
        {FLAG_BASELINE_INCOMPLETE,
         "a candidate for the baseline failed, so any speedup may be too high"},
        {FLAG_BEATS_HARDWARE, "faster than the measured ceilings allow, so work was optimised "
                              "away, or the workload overstates it"},
        {FLAG_CPU_LOAD, "other programs were using the same cores"},
        {FLAG_CPU_STEAL, "the hypervisor gave the cores to others for a part of the time"},
        {FLAG_GPU_SHARED, "another process was computing on the GPU"},
        {FLAG_GPU_THROTTLED, "the GPU's clocks were held down by power or heat"},
        {FLAG_PARTIAL, "fewer rounds than the spec asks for"},
        {FLAG_IMPRECISE,
         "an interval is wider than the spec's precision; more rounds would narrow it"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(explanations); i++)
        if (g_str_equal(explanations[i][0], flag))
            return explanations[i][1];
    return "set by the variant; see its workload's docs";
}

static void add_warning(GArray *lines, const char *text)
{
    lines_add(lines, LINE_WARNING, NULL, text);
}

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
    lines_add(lines, LINE_CONTEXT, NULL,
              text_format("%u case%s%s%s.", results->len, results->len == 1 ? "" : "s",
                          text ? ": " : "", text ? text : ""));
}

static void add_reference(GArray *lines, const Run *run)
{
    if (run->reference)
        lines_add(lines, LINE_CONTEXT, NULL,
                  text_format("Outputs were compared with those of %s%s.", run->reference,
                              g_str_has_prefix(run->reference, "gpu/")
                                  ? ", since there is no CPU variant; nothing checked that one"
                                  : ""));
}

static void add_refinement(GArray *lines, const Run *run)
{
    const Refinement *refinement = &run->refinement;
    size_t points = 0;
    for (size_t i = 1; i < run->cases->len; i++)
        points += run_case(run, i)->refinement > 0 &&
                  !point_equal(&run_case(run, i)->point, &run_case(run, i - 1)->point);
    if (points > 0)
        lines_add(lines, LINE_CONTEXT, NULL,
                  text_format("Refinement added %zu point%s near the crossings.", points,
                              points == 1 ? "" : "s"));
    if (refinement->end == REFINEMENT_OUT_OF_TIME)
        lines_add(lines, LINE_CONTEXT, NULL,
                  "More sizes near a crossing would narrow it, but refinement may add only a third "
                  "to a run's time.");
}

static void add_weakness(GArray *lines, const Analysis *analysis)
{
    Weakness weakness = weakness_find(analysis);
    if (weakness.is_serial)
        add_warning(lines, text_format("weak baseline: it is serial, on a machine with %u cores; "
                                       "a threaded variant may change the answer",
                                       analysis->run->machine.cpu.cores));
    const Result *slow = weakness.far_under;
    if (slow)
        add_warning(lines, text_format("weak baseline: at %s, %s reaches only %s; better CPU code "
                                       "may change the answer",
                                       label_count(slow->item.point.size).text,
                                       label_series(&slow->item), evidence_share(slow)));
}

static void add_failures(GArray *lines, const GArray *results)
{
    size_t count = 0;
    bool at_refined_size = false;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        if (!status_is_failure(result->status))
            continue;
        at_refined_size |= result->item.refinement > 0;
        if (++count <= MAX_FAILURES_SHOWN)
            add_warning(lines, text_format("%s: %s: %s", status_names[result->status],
                                           result->item.id, result->reason ? result->reason : ""));
    }
    if (count > MAX_FAILURES_SHOWN)
        add_warning(
            lines, text_format("%zu more failures are in results.csv", count - MAX_FAILURES_SHOWN));
    if (at_refined_size)
        add_warning(lines, "a case failed at a size that refinement added; if its code needs "
                           "special sizes, say so in where, or set refine: false");
}

// A missing GPU has been said once already.
static void add_skips(GArray *lines, const Run *run, const GArray *results)
{
    g_autoptr(GHashTable) reasons = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        if (result->status != STATUS_SKIPPED || !result->reason ||
            result->reason == run->machine.no_gpu_reason)
            continue;
        if (g_hash_table_add(reasons, (char *)result->reason) &&
            g_hash_table_size(reasons) <= MAX_SKIPS_SHOWN)
            add_warning(lines, text_format("skipped: %s: %s", result->item.id, result->reason));
    }
    if (g_hash_table_size(reasons) > MAX_SKIPS_SHOWN)
        add_warning(lines, "the other reasons for skipping are in results.csv");
}

static void add_flags(GArray *lines, const GArray *results)
{
    const char *all = NULL;
    for (guint i = 0; i < results->len; i++)
        all = flags_add(all, g_array_index(results, Result, i).flags);
    g_auto(GStrv) flags = g_strsplit(all ? all : "", ";", -1);
    for (char **flag = flags; *flag; flag++) {
        if (g_str_equal(*flag, FLAG_REFINED) || g_str_equal(*flag, FLAG_TENSOR_CORES))
            continue; // facts, not warnings
        size_t count = 0;
        const Result *last = NULL;
        for (guint i = 0; i < results->len; i++)
            if (flags_have(g_array_index(results, Result, i).flags, *flag)) {
                last = &g_array_index(results, Result, i);
                count++;
            }
        if (last)
            add_warning(lines, text_format("%zu flagged %s (%s%s): %s", count, *flag,
                                           count > 1 ? "such as " : "",
                                           case_variant_name(&last->item), explain_flag(*flag)));
    }
}

void notes_add(GArray *lines, const Analysis *analysis)
{
    if (analysis->run->shard_count > 0)
        lines_add(lines, LINE_CONTEXT, NULL,
                  text_format("This is shard %u of %u; gpuexp merge joins them.",
                              analysis->run->shard, analysis->run->shard_count));
    add_reference(lines, analysis->run);
    add_refinement(lines, analysis->run);
    add_counts(lines, analysis->results);
    if (analysis->run->state != RUN_FINISHED)
        add_warning(lines, "this run did not finish, so its results are partial");
    add_weakness(lines, analysis);
    add_failures(lines, analysis->results);
    add_skips(lines, analysis->run, analysis->results);
    add_flags(lines, analysis->results);
}
