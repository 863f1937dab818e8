#include "generate.h"

#ifdef __x86_64__
#include <immintrin.h>

#define FUNCTION generate_avx512
#define TARGET TARGET_AVX512
#define VECTOR_BYTES 64
#define CHAINS 4
#define MULTIPLY_LOW(a, b) (U64s) _mm512_mul_epu32((__m512i)(a), (__m512i)(b))
#define HIGH_TO_LOW(a) (U64s) _mm512_shuffle_epi32((__m512i)(a), _MM_PERM_CDAB)
#define JOIN_LOW(a, b) \
    (U64s) _mm512_mask_shuffle_epi32((__m512i)(a), 0xAAAA, (__m512i)(b), _MM_PERM_CDAB)
#define EVEN_LANES(a, b) (U64s) _mm512_unpacklo_epi64((__m512i)(a), (__m512i)(b))
#define ODD_LANES(a, b) (U64s) _mm512_unpackhi_epi64((__m512i)(a), (__m512i)(b))
#define SQUARE_ROOT_F32 _mm512_sqrt_ps
#define SQUARE_ROOT_F64 _mm512_sqrt_pd
#define STORE_PAST_CACHE(to, a) _mm512_stream_si512((__m512i *)(to), (__m512i)(a))
#define FINISH_STORES _mm_sfence
#include "generate.inc"
#endif
