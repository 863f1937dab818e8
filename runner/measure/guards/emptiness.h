// Outputs of a reference that a wrong variant could give as well, so that checking shows nothing.
#ifndef MEASURE_GUARDS_EMPTINESS_H
#define MEASURE_GUARDS_EMPTINESS_H

#include "measure/bench.h"

// Such as "y is all zero"; or NULL. The bench has its reference.
const char *emptiness_of(const Bench *bench);

#endif
