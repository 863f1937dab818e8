#include <cblas.h>
#include <stdint.h>

void product_by_blas(int64_t n, const float *a, const float *b, float *c)
{
    int m = (int)n;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, m, m, 1, a, m, b, m, 0, c, m);
}
