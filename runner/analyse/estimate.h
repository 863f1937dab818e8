// Means of logarithms over rounds, and their intervals.
#ifndef ANALYSE_ESTIMATE_H
#define ANALYSE_ESTIMATE_H

#include <glib.h>
#include <stdint.h>

#define CONFIDENCE 0.95

typedef struct {
    double mean, variance; // of the logarithms; the variance is NaN with under two rounds
    uint32_t count;
} Estimate;

// NaN where there is no value.
typedef struct {
    double value, lo, hi;
} Interval;

// A NaN among the logarithms is a round that is missing.
Estimate estimate_of(const double *logs, size_t count);

// Raises each variance to their median. A few rounds can agree by luck; a whole series cannot.
// `series` is a GPtrArray of Estimate.
void estimates_floor(GPtrArray *series);

Interval estimate_interval(const Estimate *estimate, double confidence);

#endif
