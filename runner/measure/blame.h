// The reason for outputs that differ, which names the reference where that is the likely cause.
#ifndef MEASURE_BLAME_H
#define MEASURE_BLAME_H

#include "measure/elements.h"

// `reference` names the variant that gave `want`, or is NULL. `terms` is about how many inputs go
// into each element.
const char *blame_difference(const Outputs *outputs, const Difference *difference,
                             const char *reference, double terms);

// For floats that a check function has passed. NULL unless one is still the NaN that it started as.
const char *blame_unwritten(const Outputs *outputs);

#endif
