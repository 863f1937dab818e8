#include "sweep/forecast.h"

#include <math.h>

#include "analyse/contest.h"
#include "analyse/predict.h"
#include "base/statistics.h"
#include "base/text.h"
#include "base/units.h"

#define FAST_START 1.1

enum { MAX_LOOK_BACK = 1000 };

ptrdiff_t *forecast_link_sizes(const Run *run)
{
    ptrdiff_t *smaller = g_new(ptrdiff_t, run->cases->len + 1);
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < run->cases->len; i++) {
        const char *series = run_series_key(run, run_case(run, i), NULL);
        const Case *previous = g_hash_table_lookup(latest, series);
        smaller[i] = previous ? previous - run_case(run, 0) : -1;
        g_hash_table_insert(latest, (char *)series, run_case(run, i));
    }
    return smaller;
}

static double typical_time(const Run *run, size_t index)
{
    const GArray *rounds = run_rounds(run, index);
    g_autofree double *times_s = g_new(double, rounds->len + 1);
    for (guint i = 0; i < rounds->len; i++)
        times_s[i] = g_array_index(rounds, Round, i).median_s;
    return median_of(times_s, rounds->len);
}

static bool started_fast(const Run *run, size_t index)
{
    const GArray *rounds = run_rounds(run, index);
    for (guint i = 0; i < rounds->len; i++) {
        const Round *round = &g_array_index(rounds, Round, i);
        if (round->first_call_s < FAST_START * round->median_s)
            return true;
    }
    return false;
}

static Forecast extrapolate(Timing far, Timing near, double size, bool starts_fast,
                            const Method *method)
{
    Forecast forecast = {predict_time(far, near, size), .starts_fast = starts_fast};
    if (forecast.expected_s > method->skip_above_s &&
        prediction_is_firm(far, near, method->skip_above_s))
        forecast.skip_reason =
            text_format("smaller sizes predict %s a call, past the %s of %s",
                        label_seconds(forecast.expected_s).text,
                        method->skip_above_s < method->timeout_s ? "skip_above" : "timeout",
                        label_seconds(method->skip_above_s).text);
    return forecast;
}

// The two sizes that predict must be a factor of two apart, or noise would set the slope.
Forecast forecast_case(const Run *run, const ptrdiff_t *smaller, size_t index, const Method *method)
{
    if (run_rounds(run, index)->len > 0)
        return (Forecast){typical_time(run, index), .starts_fast = started_fast(run, index)};
    Timing near = {0};
    bool starts_fast = false;
    ptrdiff_t at = smaller[index];
    for (int steps = 0; at >= 0 && steps < MAX_LOOK_BACK; at = smaller[at], steps++) {
        const char *reason = NULL;
        Status status = case_status(run, (size_t)at, &reason);
        uint64_t size = run_case(run, (size_t)at)->point.size;
        if (status == STATUS_TIMEOUT && near.size == 0)
            return (Forecast){
                NAN, text_format("it timed out at the smaller size %s", label_count(size).text),
                .follows_timeout = true};
        if (status != STATUS_OK)
            continue;
        Timing timing = {(double)size, typical_time(run, (size_t)at)};
        starts_fast |= started_fast(run, (size_t)at);
        if (near.size == 0)
            near = timing;
        else if (2 * timing.size <= near.size)
            return extrapolate(timing, near, (double)run_case(run, index)->point.size, starts_fast,
                               method);
    }
    return (Forecast){NAN, NULL};
}
