// A variant's output against the reference's, element by element.
#ifndef MEASURE_ELEMENTS_H
#define MEASURE_ELEMENTS_H

#include "gpuexp.h"

// Gives NULL, or the first wrong element and how many there are. `tolerance`, if not zero,
// replaces the buffer's.
const char *compare_elements(const gx_buffer *buffer, const void *got, const void *want,
                             uint64_t count, double tolerance);

#endif
