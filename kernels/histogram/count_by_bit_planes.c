// A table costs a store for each key. Here a key instead becomes one set bit of a 64-bit lane, and
// carry-save adders count the bits in each position, 512 at a time. A lane has room for 64 values,
// so the keys are first split by their top two bits. The idea is Harold Aptroot's.
#include "count_bytes.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET                                                                              \
    __attribute__((target("avx512f,avx512bw,avx512vbmi,avx512vbmi2,avx512bitalg,gfni,bmi2," \
                          "popcnt")))

enum {
    GROUPS = 4,
    GROUP_VALUES = 64,
    VECTOR_BYTES = 64,
    STEP_BYTES = 128,
    MAX_STEPS = 31, // a step adds up to 8 to a one-byte tally
    TILE_BYTES = 8192,
};

bool count_by_bit_planes_supported(void)
{
    return __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vbmi2") &&
           __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("gfni");
}

// Adds two vectors of bits into `plane`, and returns the carries.
TARGET static inline __m512i add_bits(__m512i *plane, __m512i a, __m512i b)
{
    enum { MAJORITY = 0xE8, PARITY = 0x96 };
    __m512i carries = _mm512_ternarylogic_epi64(*plane, a, b, MAJORITY);
    *plane = _mm512_ternarylogic_epi64(*plane, a, b, PARITY);
    return carries;
}

// A rotation reads only a lane's low six bits, so a load picks out every eighth key.
TARGET static inline __m512i one_hot(const uint8_t *keys)
{
    return _mm512_rolv_epi64(_mm512_set1_epi64(1), _mm512_loadu_si512(keys));
}

// Adds 64 keys into the planes of weight 1, 2 and 4, and returns the carries of weight 8.
TARGET static inline __m512i add_keys(__m512i *planes, const uint8_t *keys)
{
    __m512i fours[2];
    for (size_t half = 0; half < 2; half++) {
        const uint8_t *at = keys + 4 * half;
        __m512i first = add_bits(&planes[0], one_hot(at), one_hot(at + 1));
        __m512i second = add_bits(&planes[0], one_hot(at + 2), one_hot(at + 3));
        fours[half] = add_bits(&planes[1], first, second);
    }
    return add_bits(&planes[2], fours[0], fours[1]);
}

// Byte i of the result is the number of lanes that have bit i set.
TARGET static inline __m512i count_positions(__m512i lanes)
{
    __m512i byte_transpose =
        _mm512_add_epi8(_mm512_set1_epi64(0x3830282018100800),
                        _mm512_set_epi64(0x0707070707070707, 0x0606060606060606, 0x0505050505050505,
                                         0x0404040404040404, 0x0303030303030303, 0x0202020202020202,
                                         0x0101010101010101, 0));
    __m512i each_bit = _mm512_set1_epi64((long long)0x8040201008040201U);
    __m512i gathered = _mm512_permutexvar_epi8(byte_transpose, lanes);
    return _mm512_popcnt_epi8(_mm512_gf2p8affine_epi64_epi8(each_bit, gathered, 0));
}

TARGET static void count_steps(const uint8_t *keys, size_t steps, uint32_t *counts)
{
    __m512i planes[4] = {{0}};
    __m512i sixteens = _mm512_setzero_si512();
    for (size_t step = 0; step < steps; step++, keys += STEP_BYTES) {
        __m512i first = add_keys(planes, keys);
        __m512i second = add_keys(planes, keys + VECTOR_BYTES);
        sixteens = _mm512_add_epi8(sixteens, count_positions(add_bits(&planes[3], first, second)));
    }
    __m512i ones = _mm512_setzero_si512();
    for (int plane = 3; plane >= 0; plane--)
        ones = _mm512_add_epi8(_mm512_add_epi8(ones, ones), count_positions(planes[plane]));
    uint8_t high[GROUP_VALUES];
    uint8_t low[GROUP_VALUES];
    _mm512_storeu_si512(high, sixteens);
    _mm512_storeu_si512(low, ones);
#pragma omp simd
    for (size_t value = 0; value < GROUP_VALUES; value++)
        counts[value] += 16U * high[value] + low[value];
}

// Pads the keys with zeros to whole steps, and takes the padding off again.
TARGET static void count_group(uint8_t *keys, size_t size, uint32_t *counts)
{
    memset(keys + size, 0, STEP_BYTES + VECTOR_BYTES);
    size_t steps = (size + STEP_BYTES - 1) / STEP_BYTES;
    for (size_t done = 0; done < steps; done += MAX_STEPS)
        count_steps(keys + done * STEP_BYTES, steps - done < MAX_STEPS ? steps - done : MAX_STEPS,
                    counts);
    counts[0] -= (uint32_t)(steps * STEP_BYTES - size);
}

TARGET static inline void split_vector(__m512i keys, __mmask64 valid, uint8_t **ends)
{
    __mmask64 top = _mm512_movepi8_mask(keys);
    __mmask64 next = _mm512_movepi8_mask(_mm512_add_epi8(keys, keys));
    __mmask64 members[GROUPS] = {valid & ~(top | next), ~top & next, top & ~next, top & next};
    for (size_t group = 0; group < GROUPS; group++) {
        _mm512_storeu_si512(ends[group], _mm512_mask_compress_epi8(keys, members[group], keys));
        ends[group] += _mm_popcnt_u64(members[group]);
    }
}

TARGET static inline void split_tile(const uint8_t *keys, size_t size, uint8_t **ends)
{
    // Loads come in fours, ahead of the stores, whose addresses they might have to wait for.
    __m512i loaded[4];
    size_t done = 0;
    for (; done + sizeof loaded <= size; done += sizeof loaded) {
        for (size_t i = 0; i < 4; i++) {
            loaded[i] = _mm512_loadu_si512(keys + done + i * VECTOR_BYTES);
            __builtin_prefetch(keys + done + i * VECTOR_BYTES + TILE_BYTES, 0, 2);
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++)
            split_vector(loaded[i], UINT64_MAX, ends);
    }
    for (; done < size; done += VECTOR_BYTES) {
        __mmask64 valid =
            size - done < VECTOR_BYTES ? _bzhi_u64(UINT64_MAX, size - done) : UINT64_MAX;
        split_vector(_mm512_maskz_loadu_epi8(valid, keys + done), valid, ends);
    }
}

TARGET void count_by_bit_planes(const uint8_t *keys, uint64_t size, uint32_t bins, uint32_t *counts)
{
    _Alignas(VECTOR_BYTES) uint8_t groups[GROUPS][TILE_BYTES + STEP_BYTES + VECTOR_BYTES];
    for (uint64_t done = 0; done < size; done += TILE_BYTES) {
        uint8_t *ends[GROUPS] = {groups[0], groups[1], groups[2], groups[3]};
        split_tile(keys + done, size - done < TILE_BYTES ? size - done : TILE_BYTES, ends);
        for (size_t group = 0; group * GROUP_VALUES < bins; group++)
            count_group(groups[group], (size_t)(ends[group] - groups[group]),
                        counts + group * GROUP_VALUES);
    }
}
#endif
