#include "sweep/forecast.h"

#include <math.h>

#include "analyse/predict.h"
#include "analyse/rounds.h"
#include "base/statistics.h"
#include "base/text.h"
#include "base/units.h"

enum { MAX_LOOK_BACK = 1000 };

static double typical_time(const Run *run, size_t index)
{
    const GArray *rounds = run_rounds(run, index);
    g_autofree double *times_s = g_new(double, rounds->len + 1);
    for (guint i = 0; i < rounds->len; i++)
        times_s[i] = g_array_index(rounds, Round, i).median_s;
    return median_of(times_s, rounds->len);
}

// A slow start comes again in every round, and noise does not.
static uint32_t fewest_slow_laps(const Run *run, size_t index)
{
    const GArray *rounds = run_rounds(run, index);
    uint32_t fewest = UINT32_MAX;
    for (guint i = 0; i < rounds->len; i++)
        fewest = MIN(fewest, g_array_index(rounds, Round, i).slow_laps);
    return fewest;
}

static Forecast extrapolate(Timing far, Timing near, double size, uint32_t slow_laps,
                            const Method *method)
{
    Forecast forecast = {predict_time(far, near, size), .slow_laps = slow_laps};
    if (forecast.expected_s > method->skip_above_s &&
        prediction_is_firm(far, near, method->skip_above_s))
        skip_for(&forecast.skip, SKIP_PREDICTED,
                 text_format("smaller sizes predict %s a call, past the %s of %s",
                             label_seconds(forecast.expected_s).text,
                             method->skip_above_s < method->timeout_s ? "skip_above" : "timeout",
                             label_seconds(method->skip_above_s).text));
    return forecast;
}

// The two sizes that predict must be a factor of two apart, or noise would set the slope.
Forecast forecast_case(const Run *run, const ptrdiff_t *smaller, size_t index, const Method *method)
{
    if (run_rounds(run, index)->len > 0)
        return (Forecast){typical_time(run, index), .slow_laps = fewest_slow_laps(run, index)};
    Timing near = {0};
    uint32_t slow_laps = UINT32_MAX;
    ptrdiff_t at = smaller[index];
    for (int steps = 0; at >= 0 && steps < MAX_LOOK_BACK; at = smaller[at], steps++) {
        const char *reason = NULL;
        Status status = case_status(run, (size_t)at, &reason);
        uint64_t size = run_case(run, (size_t)at)->point.size;
        if (status == STATUS_TIMEOUT && near.size == 0)
            return (Forecast){
                NAN,
                {SKIP_AFTER_TIMEOUT,
                 text_format("it timed out at the smaller size %s", label_count(size).text)}};
        if (status != STATUS_OK)
            continue;
        Timing timing = {(double)size, typical_time(run, (size_t)at)};
        slow_laps = MIN(slow_laps, fewest_slow_laps(run, (size_t)at));
        if (near.size == 0)
            near = timing;
        else if (2 * timing.size <= near.size)
            return extrapolate(timing, near, (double)run_case(run, index)->point.size, slow_laps,
                               method);
    }
    return (Forecast){NAN};
}
