// Highway's vectorised quicksort, for C. A sorter serves one thread at a time.
#ifndef SORT_VECTOR_SORT_H
#define SORT_VECTOR_SORT_H

#include "common/numbers.h"
#include "common/simd.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VectorSorter VectorSorter;

// Keeps Highway from using wider vectors than `level` has, in the whole process.
void vector_sort_limit(SimdLevel level);

VectorSorter *vector_sorter_new(void);
void vector_sorter_free(VectorSorter *sorter);
void vector_sort(VectorSorter *sorter, void *keys, NumberType type, uint64_t count);

// For run.json: the SIMD level and Highway's version.
const char *vector_sort_library(void);

#ifdef __cplusplus
}
#endif

#endif
