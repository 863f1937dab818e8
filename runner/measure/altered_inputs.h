// Changes to a set's float inputs, which show what the outputs depend on. `inputs` has NULL for any
// other buffer. Both give NULL for success.
#ifndef MEASURE_ALTERED_INPUTS_H
#define MEASURE_ALTERED_INPUTS_H

#include "workload/shape.h"

// Moves each value or complex part of that real type by one unit in its last place, up or down.
// Whole numbers may be labels or indexes, so they stay; or with `moves_whole`, half of them move
// away from zero, which keeps their whole part.
const char *altered_inputs_nudge(const Shape *shape, void *const *inputs, uint32_t type,
                                 bool moves_whole, bool *has_moved);

// Makes telling inputs: all but a few dozen elements of each array become
// zero, or the value nearest to it. One element then counts even in a mean of millions. Without
// `keeps_some`, none is left.
const char *altered_inputs_thin(const Shape *shape, void *const *inputs, bool keeps_some);

#endif
