// Writing whole batches of the stream's groups with vectors.
#ifndef RANDOM_GENERATE_H
#define RANDOM_GENERATE_H

#include "common/simd.h"
#include "stream.h"

enum { BATCH_GROUPS = 32 };

typedef struct {
    PhiloxKeys keys;
    bool f64, normal;
    bool bypasses_cache;
} Recipe;

// Writes `count` groups of one segment, from group `first` on. Both are multiples of BATCH_GROUPS,
// and `to` is aligned to 64 bytes.
typedef void Generate(const Recipe *recipe, uint64_t first, uint64_t count, Group *to);

Generate generate_portable;
#ifdef __x86_64__
Generate generate_avx2, generate_avx512;
#endif

#endif
