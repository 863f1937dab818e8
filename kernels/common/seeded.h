// Random inputs by index, so that any number of threads fills a buffer alike.
#ifndef KERNELS_SEEDED_H
#define KERNELS_SEEDED_H

#include <stdint.h>

// Output number `index` of SplitMix64. The runner's seeds are far apart, so streams do not overlap.
static inline uint64_t seeded_bits(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

#endif
