#include "analyse/predict.h"

#include <math.h>

#define STEEPEST 3.0 // as a matrix product; anything steeper is a cache's edge
#define FIRM_FROM_S 1e-3
#define NEARLY_LINEAR 0.9
#define FURTHEST_REACH 1000

static double slope_between(Timing far, Timing near)
{
    return log(near.time_s / far.time_s) / log(near.size / far.size);
}

double predict_time(Timing far, Timing near, double size)
{
    return near.time_s * pow(size / near.size, fmin(fmax(slope_between(far, near), 0), STEEPEST));
}

// A stall of a few milliseconds can pass for steep growth. So either both calls are long and grow
// as real work does, or the nearer is already a fair part of the limit.
bool prediction_is_firm(Timing far, Timing near, double limit_s)
{
    return (far.time_s >= FIRM_FROM_S && slope_between(far, near) >= NEARLY_LINEAR) ||
           near.time_s >= fmax(FIRM_FROM_S, limit_s / FURTHEST_REACH);
}
