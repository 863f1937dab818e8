// The workload's `inputs` and `check` functions, which run off the clock in each variant's process.
// Each takes a point's buffers on the host, and gives NULL or a reason.
#ifndef MEASURE_HELPERS_H
#define MEASURE_HELPERS_H

#include "base/child.h"
#include "workload/shape.h"

typedef struct {
    Module *module;
    const Shape *shape;
    Heartbeat *heartbeat;
} Helpers;

// `pointers` has NULL for all but the inputs.
const char *helper_make_inputs(Helpers helpers, void *const *pointers, uint64_t seed);
const char *helper_check(Helpers helpers, void *const *pointers);

#endif
