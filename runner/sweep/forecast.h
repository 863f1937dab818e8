// What the rounds so far say about a case that is about to be measured.
#ifndef SWEEP_FORECAST_H
#define SWEEP_FORECAST_H

#include "record/run.h"
#include "record/task.h"

typedef struct {
    double expected_s; // or NaN
    const char *skip_reason;
    bool follows_timeout;
    uint32_t slow_laps; // with an expected time: the shortest slow start that has been seen
} Forecast;

// For each case, the place of the next smaller size of its series, or -1. The caller frees it.
ptrdiff_t *forecast_link_sizes(const Run *run);

Forecast forecast_case(const Run *run, const ptrdiff_t *smaller, size_t index,
                       const Method *method);

#endif
