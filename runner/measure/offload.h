// OpenMP target and OpenACC regions, which must run on their variant's side and nowhere else.
// For any other variant these do nothing. Functions that return text give NULL for success.
#ifndef MEASURE_OFFLOAD_H
#define MEASURE_OFFLOAD_H

#include "workload/shape.h"

// For the runtime of another compiler than GCC, which loads with the variant.
void offload_bind_by_environment(uint32_t device);

const char *offload_bind(const gx_variant *variant, int gpu_ordinal); // or why it cannot run

// Tells the runtime that these buffers are on the GPU already. Its map and copy clauses then move
// nothing, and the transfers are gpuexp's, as for any variant.
const char *offload_lend(const gx_variant *variant, const Shape *shape, void *const *on_device);
void offload_take_back(void); // before that memory is freed

#endif
