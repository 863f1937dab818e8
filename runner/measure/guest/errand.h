// Has the assistant at the desk run a workload's Python `inputs` or `check` on a worker's buffers.
#ifndef MEASURE_GUEST_ERRAND_H
#define MEASURE_GUEST_ERRAND_H

#include "record/seed.h"
#include "workload/shape.h"

// Gives NULL, or a reason.
const char *errand_run(const Shape *shape, const BoundCall *bound, void *const *pointers,
                       Seeds seeds);

#endif
