// The reason for outputs that differ, which names the reference where that is the likely cause.
#ifndef MEASURE_BLAME_H
#define MEASURE_BLAME_H

#include "measure/elements.h"

// What outputs are filled with before a call. As floats, the variants' are NaN and a huge number.
enum { FIRST_POISON = 0xFF, LAST_POISON = 0x7F, REFERENCE_POISON = 0xFE };

// `reference` names the variant that gave `want`, or is NULL. `terms` is about how many inputs go
// into each element.
const char *blame_difference(const Outputs *outputs, const Difference *difference,
                             const char *reference, double terms);

#endif
