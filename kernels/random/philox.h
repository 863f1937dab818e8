// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), for the host and the GPU.
#ifndef RANDOM_PHILOX_H
#define RANDOM_PHILOX_H

#include <stdint.h>

#ifdef __CUDACC__
#define ON_BOTH_SIDES __host__ __device__ inline
#else
#define ON_BOTH_SIDES static inline
#endif

#define PHILOX_MULTIPLIER_0 0xD2511F53U
#define PHILOX_MULTIPLIER_1 0xCD9E8D57U

enum { PHILOX_ROUNDS = 10 };

typedef struct {
    uint32_t word[4];
} PhiloxBlock;

typedef struct {
    uint32_t round[PHILOX_ROUNDS][2];
} PhiloxKeys;

static inline PhiloxKeys philox_keys(uint64_t seed)
{
    PhiloxKeys keys;
    for (uint32_t round = 0; round < PHILOX_ROUNDS; round++) {
        keys.round[round][0] = (uint32_t)seed + round * 0x9E3779B9U;
        keys.round[round][1] = (uint32_t)(seed >> 32) + round * 0xBB67AE85U;
    }
    return keys;
}

ON_BOTH_SIDES PhiloxBlock philox(PhiloxBlock block, const PhiloxKeys *keys)
{
    for (int round = 0; round < PHILOX_ROUNDS; round++) {
        uint64_t first = (uint64_t)PHILOX_MULTIPLIER_0 * block.word[0];
        uint64_t second = (uint64_t)PHILOX_MULTIPLIER_1 * block.word[2];
        block.word[0] = (uint32_t)(second >> 32) ^ block.word[1] ^ keys->round[round][0];
        block.word[1] = (uint32_t)second;
        block.word[2] = (uint32_t)(first >> 32) ^ block.word[3] ^ keys->round[round][1];
        block.word[3] = (uint32_t)first;
    }
    return block;
}

#endif
