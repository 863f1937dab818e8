#include "analyse/predict.h"

#include <math.h>

#define STEEPEST 3.0 // as a matrix product; anything steeper is a cache's edge
#define FIRM_FROM_S 1e-3

double predict_time(Timing far, Timing near, double size)
{
    double slope = log(near.time_s / far.time_s) / log(near.size / far.size);
    return near.time_s * pow(size / near.size, fmin(fmax(slope, 0), STEEPEST));
}

bool prediction_is_firm(Timing near)
{
    return near.time_s >= FIRM_FROM_S;
}
