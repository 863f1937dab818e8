#include "analyse/bouts.h"

#include <math.h>

#include "analyse/rounds.h"

#define FALSE_ALARMS 0.005 // of a whole duel of unchanged code
// Two copies of one module can differ by this much in every process, from where their pages lie.
#define BETWEEN_COPIES 0.002

static Change change_of(Interval ratio, double threshold)
{
    if (fabs(log(ratio.value)) <= log1p(threshold))
        return CHANGE_SAME;
    return ratio.lo > 1 ? CHANGE_SLOWER : ratio.hi < 1 ? CHANGE_FASTER : CHANGE_UNCLEAR;
}

static Bout judge(const Run *present, const Run *former, size_t index, double threshold)
{
    g_autofree double *ratios = logs_new(present);
    g_autofree double *formers = logs_new(former);
    uint32_t batches = MIN(present->batches, former->batches);
    case_logs(present, index, METRIC_TIME, ratios);
    case_logs(former, index, METRIC_TIME, formers);
    for (uint32_t batch = 0; batch < batches; batch++) {
        ratios[batch] -= formers[batch];
        formers[batch] = isnan(ratios[batch]) ? NAN : formers[batch];
    }
    Estimate ratio = estimate_of(ratios, batches);
    if (ratio.count < 2)
        return (Bout){CHANGE_MISSING};
    ratio.drift = BETWEEN_COPIES;
    double former_s = exp(estimate_of(formers, batches).mean);
    Interval limits =
        estimate_interval(&ratio, 1 - 2 * FALSE_ALARMS / (LOOKS * present->cases->len));
    Change change = change_of(limits, threshold);
    return (Bout){change,
                  limits,
                  former_s,
                  former_s * limits.value,
                  ratio.count,
                  change != CHANGE_SLOWER &&
                      estimate_interval(&ratio, CONFIDENCE).hi > 1 + threshold,
                  ratio.mean / hypot(sqrt(ratio.variance / ratio.count), ratio.drift)};
}

GArray *bouts_judge(const Run *present, const Run *former, double threshold)
{
    GArray *bouts = g_array_new(FALSE, FALSE, sizeof(Bout));
    for (size_t i = 0; i < present->cases->len; i++)
        g_array_append_vals(bouts, (Bout[]){judge(present, former, i, threshold)}, 1);
    return bouts;
}
