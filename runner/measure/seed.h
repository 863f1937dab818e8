// Seeds for the inputs.
#ifndef MEASURE_SEED_H
#define MEASURE_SEED_H

#include <stdint.h>

// MurmurHash3's finaliser: near seeds give unrelated ones.
static inline uint64_t mix_seed(uint64_t seed, uint64_t salt)
{
    uint64_t bits = seed ^ (salt + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 33)) * 0xFF51AFD7ED558CCDU;
    bits = (bits ^ (bits >> 33)) * 0xC4CEB9FE1A85EC53U;
    return bits ^ (bits >> 33);
}

#endif
