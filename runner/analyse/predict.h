// How long a call will take, by what has been measured.
#ifndef ANALYSE_PREDICT_H
#define ANALYSE_PREDICT_H

#include <stdbool.h>

typedef struct {
    double size, time_s;
} Timing;

// Extends the power law through two smaller sizes, of which `near` is the larger.
double predict_time(Timing far, Timing near, double size);

// Whether the timings are sure enough to skip a case for passing `limit_s`.
bool prediction_is_firm(Timing far, Timing near, double limit_s);

#endif
