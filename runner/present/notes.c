#include "present/notes.h"

#include "analyse/results.h"
#include "base/text.h"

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
        {FLAG_PARTIAL, "fewer rounds than the spec asks for"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(explanations); i++)
        if (g_str_equal(explanations[i][0], flag))
            return explanations[i][1];
    return "set by the variant; see its workload's docs";
}

static void print_counts(FILE *out, const GArray *results)
{
    size_t counts[STATUS_PENDING + 1] = {0};
    const char *separator = ": ";
    for (guint i = 0; i < results->len; i++)
        counts[g_array_index(results, Result, i).status]++;
    fprintf(out, "%u case%s", results->len, results->len == 1 ? "" : "s");
    for (size_t status = 0; status <= STATUS_PENDING; status++) {
        if (counts[status] == 0)
            continue;
        fprintf(out, "%s%zu %s", separator, counts[status], status_names[status]);
        separator = ", ";
    }
    fputs(".\n", out);
}

static void print_failures(FILE *out, const GArray *results)
{
    size_t count = 0;
    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        if (status_is_failure(result->status) && ++count <= MAX_FAILURES_SHOWN)
            fprintf(out, "  %s: %s: %s\n", status_names[result->status],
                    text_one_line(result->item.id),
                    text_one_line(result->reason ? result->reason : ""));
    }
    if (count > MAX_FAILURES_SHOWN)
        fprintf(out, "  %zu more failures are in results.csv\n", count - MAX_FAILURES_SHOWN);
}

// A missing GPU has been said once already.
static void print_skips(FILE *out, const Run *run, const GArray *results)
{
    g_autoptr(GHashTable) reasons = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->len; i++) {
        const Result *result = &g_array_index(results, Result, i);
        if (result->status != STATUS_SKIPPED || !result->reason ||
            result->reason == run->machine.no_gpu_reason)
            continue;
        if (g_hash_table_add(reasons, (char *)result->reason) &&
            g_hash_table_size(reasons) <= MAX_SKIPS_SHOWN)
            fprintf(out, "  skipped: %s: %s\n", text_one_line(result->item.id),
                    text_one_line(result->reason));
    }
    if (g_hash_table_size(reasons) > MAX_SKIPS_SHOWN)
        fputs("  the other reasons for skipping are in results.csv\n", out);
}

static void print_flags(FILE *out, const GArray *results)
{
    const char *all = NULL;
    for (guint i = 0; i < results->len; i++)
        all = flags_add(all, g_array_index(results, Result, i).flags);
    g_auto(GStrv) flags = g_strsplit(all ? all : "", ";", -1);
    for (char **flag = flags; *flag; flag++) {
        size_t count = 0;
        for (guint i = 0; i < results->len; i++) {
            const char *own = g_array_index(results, Result, i).flags;
            count += own && flags_add(own, *flag) == own;
        }
        fprintf(out, "  %zu flagged %s: %s\n", count, text_one_line(*flag), explain_flag(*flag));
    }
}

void notes_print(FILE *out, const Run *run, const GArray *results)
{
    if (run->state != RUN_FINISHED)
        fputs("This run did not finish, so its results are partial.\n", out);
    print_counts(out, results);
    print_failures(out, results);
    print_skips(out, run, results);
    print_flags(out, results);
}
