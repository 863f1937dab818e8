// Speedup against size, for sets of cases that are each represented by their fastest.
#ifndef ANALYSE_CURVES_H
#define ANALYSE_CURVES_H

#include "analyse/estimate.h"
#include "record/run.h"

typedef enum {
    BY_SERIES,  // cases that differ only in size
    BY_VARIANT, // the best block and grid at each size
    BY_MODE,    // the best variant too
} Grouping;

typedef struct {
    uint64_t size;
    bool is_measured;
    size_t winner;        // the case, if it is measured
    const Case *baseline; // NULL if there is none, and then no speedup
    bool is_baseline;
    bool baseline_incomplete; // a candidate for it failed
    Estimate time, speedup;
} CurvePoint;

typedef struct {
    const Case *example; // its first case
    GArray *points;      // of CurvePoint, by rising size
} Curve;

static inline CurvePoint *curve_point(const Curve *curve, size_t index)
{
    return &g_array_index(curve->points, CurvePoint, index);
}

// A GPtrArray of Curve, in the order of the cases.
GPtrArray *curves_build(const Run *run, Grouping grouping);

typedef enum { VERDICT_NONE, VERDICT_SLOWER, VERDICT_UNCLEAR, VERDICT_FASTER } Verdict;

// Judged at a confidence corrected for the number of sizes on the curve.
Verdict curve_verdict(const Curve *curve, size_t index);

#endif
