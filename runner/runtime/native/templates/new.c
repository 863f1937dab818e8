#include <stdint.h>

void SYMBOL_cpu(int64_t n, const float *restrict x, float *restrict y)
{
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++)
        y[i] = (3 * x[i] + 2) * x[i] + 1;
}
