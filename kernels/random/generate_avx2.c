#include "generate.h"

#ifdef __x86_64__
#include <immintrin.h>

#define FUNCTION generate_avx2
#define TARGET TARGET_AVX2
#define VECTOR_BYTES 32
#define CHAINS 4
#define MULTIPLY_LOW(a, b) (U64s) _mm256_mul_epu32((__m256i)(a), (__m256i)(b))
#define HIGH_TO_LOW(a) (U64s) _mm256_shuffle_epi32((__m256i)(a), 0xB1)
#define LAST_WORDS(product, word, key)                                            \
    (U64s) _mm256_blend_epi32((__m256i)(HIGH_TO_LOW(product) ^ ((word) ^ (key))), \
                              (__m256i)HIGH_TO_LOW(product), 0xAA)
#define EVEN_LANES(a, b) (U64s) _mm256_unpacklo_epi64((__m256i)(a), (__m256i)(b))
#define ODD_LANES(a, b) (U64s) _mm256_unpackhi_epi64((__m256i)(a), (__m256i)(b))
#define SQUARE_ROOT_F32 _mm256_sqrt_ps
#define SQUARE_ROOT_F64 _mm256_sqrt_pd
#define STORE_PAST_CACHE(to, a) _mm256_stream_si256((__m256i *)(to), (__m256i)(a))
#define FINISH_STORES _mm_sfence
#include "generate.inc"
#endif
