#include "generate.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { XOR_OF_THREE = 0x96 };

// Philox keeps both vector ports full, and a load makes this shuffle without either.
TARGET_AVX512 __attribute__((always_inline)) static inline __m512 high_to_low_by_load(__m512 lanes)
{
    __m512 stored = lanes;
    __asm__("" : "+m"(stored));
    return _mm512_movehdup_ps(stored);
}

#define FUNCTION generate_avx512
#define TARGET TARGET_AVX512
#define VECTOR_BYTES 64
#define CHAINS 4
#define MULTIPLY_LOW(a, b) (U64s) _mm512_mul_epu32((__m512i)(a), (__m512i)(b))
#define HIGH_TO_LOW(a) (U64s) _mm512_shuffle_epi32((__m512i)(a), _MM_PERM_CDAB)
#define HIGH_TO_LOW_BY_LOAD(a) (U64s) high_to_low_by_load((__m512)(a))
#define LAST_WORDS(product, word, key)                                                            \
    (U64s) _mm512_mask_ternarylogic_epi32((__m512i)HIGH_TO_LOW(product), 0x5555, (__m512i)(word), \
                                          (__m512i)(key), XOR_OF_THREE)
#define EVEN_LANES(a, b) (U64s) _mm512_unpacklo_epi64((__m512i)(a), (__m512i)(b))
#define ODD_LANES(a, b) (U64s) _mm512_unpackhi_epi64((__m512i)(a), (__m512i)(b))
#define SQUARE_ROOT_F32 _mm512_sqrt_ps
#define SQUARE_ROOT_F64 _mm512_sqrt_pd
#define STORE_PAST_CACHE(to, a) _mm512_stream_si512((__m512i *)(to), (__m512i)(a))
#define FINISH_STORES _mm_sfence
#include "generate.inc"
#endif
