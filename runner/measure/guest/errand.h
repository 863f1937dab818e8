// Has the assistant at the desk run a workload's Python `inputs` or `check` on a worker's buffers.
#ifndef MEASURE_GUEST_ERRAND_H
#define MEASURE_GUEST_ERRAND_H

#include "workload/shape.h"

// Inputs whose shapes would differ with `seed` are made from `first_seed`. Gives NULL, or a reason.
const char *errand_run(const Shape *shape, const BoundCall *bound, void *const *pointers,
                       uint64_t seed, uint64_t first_seed);

#endif
