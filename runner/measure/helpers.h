// The workload's `inputs` and `check` functions, which run off the clock: compiled ones in each
// variant's process, and Python ones in the assistant's.
// Each takes a point's buffers on the host, and gives NULL or a reason.
#ifndef MEASURE_HELPERS_H
#define MEASURE_HELPERS_H

#include <stdio.h>

#include "base/child.h"
#include "record/seed.h"
#include "workload/shape.h"

typedef struct {
    Module *module;
    const Shape *shape;
    Heartbeat *heartbeat;
    FILE *line; // to the assistant, while it has calls to make
} Helpers;

void helpers_clear(Helpers *helpers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Helpers, helpers_clear)

// helper_make_inputs must then follow for each of the seeds, in their order.
void helpers_order_inputs(Helpers *helpers, const Seeds *seeds, uint32_t count);

// `pointers` has NULL for all but the inputs.
const char *helper_make_inputs(Helpers helpers, void *const *pointers, uint64_t seed);
const char *helper_check(Helpers helpers, void *const *pointers);

#endif
