// The three loops that anyone writes first: a dot product for each element.
#include "gemm.h"

#define DEFINE_MULTIPLY(name, Real)                                                             \
    static void name(const Real *a, const Real *b, Real *c, uint64_t m, uint64_t n, uint64_t k) \
    {                                                                                           \
        for (uint64_t row = 0; row < m; row++)                                                  \
            for (uint64_t column = 0; column < n; column++) {                                   \
                Real sum = 0;                                                                   \
                for (uint64_t i = 0; i < k; i++)                                                \
                    sum += a[row * k + i] * b[i * n + column];                                  \
                c[row * n + column] = sum;                                                      \
            }                                                                                   \
    }

DEFINE_MULTIPLY(multiply_f32, float)
DEFINE_MULTIPLY(multiply_f64, double)

const char *gemm_plain_run(gx_call *call)
{
    MatrixProduct product = gemm_product(call);
    if (product.type == GX_F32)
        multiply_f32(product.a, product.b, product.c, product.m, product.n, product.k);
    else
        multiply_f64(product.a, product.b, product.c, product.m, product.n, product.k);
    return NULL;
}
