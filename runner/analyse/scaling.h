// Speedup against threads: each threaded variant over itself on its fewest.
#ifndef ANALYSE_SCALING_H
#define ANALYSE_SCALING_H

#include "analyse/analysis.h"

// A GPtrArray with a scaling for each variant, mode and set of parameter values, where the spec
// gives the variant more than two thread counts. A scaling is a GPtrArray of Curve, by rising
// threads, whose speedups are over the first. That is the fewest on which anything was measured.
GPtrArray *scalings_build(const Analysis *analysis);

static inline uint32_t scaling_threads(const GPtrArray *scaling, size_t index)
{
    return ((const Curve *)scaling->pdata[index])->example->threads;
}

#endif
