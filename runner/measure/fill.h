// The inputs of a workload that the spec describes.
#ifndef MEASURE_FILL_H
#define MEASURE_FILL_H

#include "record/binding.h"

// A function of the seed alone, however many threads fill it. Gives NULL, or what failed.
const char *fill_buffer(const BoundBuffer *buffer, void *elements, uint64_t seed);

// Gives NULL, or what failed.
const char *fill_from_file(const Stored *stored, uint32_t type, void *elements);

#endif
