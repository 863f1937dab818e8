// Box and Muller's transform for f32 on the special function unit: one instruction each for the
// logarithm, the root, the cosine and the sine. test/probe.cu measures them on every possible word.
#ifndef RANDOM_FAST_NORMAL_CUH
#define RANDOM_FAST_NORMAL_CUH

#include "stream.h"

// No argument is subnormal, and .ftz drops the instructions that would allow for one. The absolute
// value is free, and guards against a logarithm just above zero.
__device__ inline float fast_radius(uint32_t word)
{
    float logarithm;
    float radius;
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(logarithm) : "f"(uniform_f32(word)));
    float square = fabsf(logarithm) * static_cast<float>(2 * LN_2);
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(radius) : "f"(square));
    return radius;
}

// The cosine and sine of angle_f32, with its scale and pi in one factor.
__device__ inline float2 fast_direction(uint32_t word)
{
    float angle = static_cast<float>(static_cast<int32_t>(word)) * static_cast<float>(PI * 0x1p-31);
    return {__cosf(angle), __sinf(angle)};
}

#endif
