// The widest vector instructions that this CPU has, chosen at run time.
// GPUEXP_SIMD=portable or avx2 lowers the choice.
#ifndef KERNELS_SIMD_H
#define KERNELS_SIMD_H

#include <stdlib.h>
#include <string.h>

typedef enum { SIMD_PORTABLE, SIMD_AVX2, SIMD_AVX512 } SimdLevel;

#ifdef __x86_64__
#define TARGET_AVX2 __attribute__((target("avx2,fma,bmi2,popcnt")))
#define TARGET_AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi2,popcnt")))
#endif

static inline const char *simd_name(SimdLevel level)
{
    static const char *const names[] = {"portable", "avx2", "avx512"};
    return names[level];
}

static inline SimdLevel simd_supported(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return SIMD_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        return SIMD_AVX2;
#endif
    return SIMD_PORTABLE;
}

// Reads the environment, so call it in setup and not on the clock.
static inline SimdLevel simd_level(void)
{
    const char *limit = getenv("GPUEXP_SIMD");
    SimdLevel supported = simd_supported();
    for (int level = SIMD_PORTABLE; limit && level < (int)supported; level++)
        if (strcmp(limit, simd_name((SimdLevel)level)) == 0)
            return (SimdLevel)level;
    return supported;
}

#endif
