// Vectors of 16 bytes, which every 64-bit CPU has.
#include "generate.h"

#ifdef __x86_64__
#include <emmintrin.h>
#define MULTIPLY_LOW(a, b) (U64s) _mm_mul_epu32((__m128i)(a), (__m128i)(b))
#define SQUARE_ROOT_F32 _mm_sqrt_ps
#define SQUARE_ROOT_F64 _mm_sqrt_pd
#define STORE_PAST_CACHE(to, a) _mm_stream_si128((__m128i *)(to), (__m128i)(a))
#define FINISH_STORES _mm_sfence
#else
#include <arm_neon.h>
#define MULTIPLY_LOW(a, b) (U64s) vmull_u32(vmovn_u64((uint64x2_t)(a)), vmovn_u64((uint64x2_t)(b)))
#define SQUARE_ROOT_F32(a) vsqrtq_f32((float32x4_t)(a))
#define SQUARE_ROOT_F64(a) vsqrtq_f64((float64x2_t)(a))
// Arm's cores notice a run of whole lines, and stop reading them first.
#define STORE_PAST_CACHE(to, a) vst1q_u8((uint8_t *)(to), (uint8x16_t)(a))
#define FINISH_STORES() (void)0
#endif

#define FUNCTION generate_portable
#define TARGET
#define VECTOR_BYTES 16
#define CHAINS 4
#define HIGH_TO_LOW(a) ((a) >> 32)
#define LAST_WORDS(product, word, key) \
    ((UINT32_MAX & (HIGH_TO_LOW(product) ^ (word) ^ (key))) | (product) << 32)
#define EVEN_LANES(a, b) ((U64s){(a)[0], (b)[0]})
#define ODD_LANES(a, b) ((U64s){(a)[1], (b)[1]})
#include "generate.inc"
