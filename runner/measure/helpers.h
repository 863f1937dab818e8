// The workload's `inputs` and `check` functions, which run off the clock: compiled ones in each
// variant's process, and Python ones in the assistant's.
// Each takes a point's buffers on the host, and gives NULL or a reason.
#ifndef MEASURE_HELPERS_H
#define MEASURE_HELPERS_H

#include "base/child.h"
#include "record/seed.h"
#include "workload/shape.h"

typedef struct {
    Module *module;
    const Shape *shape;
    Heartbeat *heartbeat;
} Helpers;

// `pointers` has NULL for all but the inputs.
const char *helper_make_inputs(Helpers helpers, void *const *pointers, Seeds seeds);
const char *helper_check(Helpers helpers, void *const *pointers);

#endif
