// Cutting a range into cache-sized blocks, of which every thread gets about as many.
#ifndef KERNELS_BLOCK_LENGTH_H
#define KERNELS_BLOCK_LENGTH_H

#include <stdint.h>

// A multiple of 64, as `most` must be, so that blocks begin on cache lines.
static inline uint64_t block_length(uint64_t count, uint64_t threads, uint64_t most)
{
    uint64_t blocks = (count / (threads * most) + 1) * threads;
    return (count / blocks / 64 + 1) * 64;
}

#endif
