#include "analyse/results.h"

#include <math.h>

#include "analyse/contest.h"
#include "analyse/curves.h"

const Field result_fields[] = {
    FIELD_AS("case", Result, item.id, FIELD_TEXT),
    FIELD(Result, machine, FIELD_TEXT),
    FIELD(Result, workload, FIELD_TEXT),
    CASE_FIELDS(Result, item.),
    FIELD_OF(Result, status, status_names),
    FIELD(Result, reason, FIELD_TEXT),
    FIELD(Result, rounds, FIELD_U32),
    FIELD(Result, samples, FIELD_U64),
    FIELD_AS("time_s", Result, time_s.value, FIELD_MEASURED),
    FIELD_AS("time_lo_s", Result, time_s.lo, FIELD_MEASURED),
    FIELD_AS("time_hi_s", Result, time_s.hi, FIELD_MEASURED),
    FIELD(Result, device_time_s, FIELD_MEASURED),
    FIELD(Result, items_per_s, FIELD_MEASURED),
    FIELD(Result, bytes_per_s, FIELD_MEASURED),
    FIELD(Result, flops_per_s, FIELD_MEASURED),
    FIELD(Result, baseline, FIELD_TEXT),
    FIELD_AS("speedup", Result, speedup.value, FIELD_MEASURED),
    FIELD_AS("speedup_lo", Result, speedup.lo, FIELD_MEASURED),
    FIELD_AS("speedup_hi", Result, speedup.hi, FIELD_MEASURED),
    FIELD(Result, break_even_calls, FIELD_REAL),
    FIELD(Result, flags, FIELD_TEXT),
    {0},
};

static Result result_without_times(const Run *run, size_t index, const char *machine)
{
    Result result = {.item = *run_case(run, index), .machine = machine, .workload = run->workload};
    result.status = case_status(run, index, &result.reason);
    result.time_s = result.speedup = (Interval){NAN, NAN, NAN};
    result.device_time_s = result.items_per_s = result.bytes_per_s = result.flops_per_s = NAN;
    result.break_even_calls = NAN;
    return result;
}

// One round without a device time leaves the case without one.
static void add_rounds(Result *result, const GArray *rounds)
{
    double device_logs = 0;
    result->rounds = rounds->len;
    for (guint i = 0; i < rounds->len; i++) {
        const Round *round = &g_array_index(rounds, Round, i);
        result->samples += round->samples;
        result->flags = flags_add(result->flags, round->flags);
        device_logs += log(round->device_time_s);
    }
    result->device_time_s = exp(device_logs / rounds->len);
}

static void add_times(Result *result, const Run *run, const CurvePoint *point)
{
    add_rounds(result, run_rounds(run, point->winner));
    result->time_s = estimate_interval(&point->time, CONFIDENCE);
    result->items_per_s = result->item.point.items / result->time_s.value;
    result->bytes_per_s = result->item.point.bytes / result->time_s.value;
    result->flops_per_s = result->item.point.flops / result->time_s.value;
    if (point->baseline) {
        result->baseline = point->baseline->id;
        result->speedup = estimate_interval(&point->speedup, CONFIDENCE);
    }
    if (point->baseline_incomplete)
        result->flags = flags_add(result->flags, FLAG_BASELINE_INCOMPLETE);
    if (result->rounds < run->rounds)
        result->flags = flags_add(result->flags, FLAG_PARTIAL);
}

static const char *twin_key(const Run *run, const Case *item)
{
    Case twin = *item;
    twin.mode = MODE_RESIDENT;
    return case_make_id(&twin, run->workload, run->param_names);
}

// With n calls on one upload, a transfer mode takes its own time plus n - 1 resident calls.
static void add_break_even(GArray *results, const Run *run)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < results->len; i++) {
        Result *result = &g_array_index(results, Result, i);
        g_hash_table_insert(by_id, (char *)result->item.id, result);
    }
    for (guint i = 0; i < results->len; i++) {
        Result *result = &g_array_index(results, Result, i);
        const Result *baseline = g_hash_table_lookup(by_id, result->baseline);
        if (result->item.mode <= MODE_RESIDENT || !baseline || baseline->item.device != GX_CPU)
            continue;
        const Result *resident = g_hash_table_lookup(by_id, twin_key(run, &result->item));
        double cpu_s = result->time_s.value * result->speedup.value;
        if (result->speedup.value > 1)
            result->break_even_calls = 1;
        else if (resident && resident->time_s.value < cpu_s)
            result->break_even_calls = 1 + floor((result->time_s.value - resident->time_s.value) /
                                                 (cpu_s - resident->time_s.value));
    }
}

GArray *results_compute(const Run *run)
{
    GArray *results = g_array_sized_new(FALSE, FALSE, sizeof(Result), run->cases->len);
    const char *machine = machine_label(&run->machine);
    for (size_t i = 0; i < run->cases->len; i++) {
        Result result = result_without_times(run, i, machine);
        g_array_append_val(results, result);
    }
    g_autoptr(GPtrArray) curves = curves_build(run, BY_SERIES);
    for (guint i = 0; i < curves->len; i++) {
        const GArray *points = ((const Curve *)curves->pdata[i])->points;
        for (guint j = 0; j < points->len; j++) {
            const CurvePoint *point = &g_array_index(points, CurvePoint, j);
            if (point->is_measured)
                add_times(&g_array_index(results, Result, point->winner), run, point);
        }
    }
    add_break_even(results, run);
    return results;
}
