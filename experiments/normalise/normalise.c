#include <math.h>
#include <stdint.h>

void normalise(int64_t n, const float *restrict x, float *restrict y)
{
    double squares = 0;
#pragma omp parallel
    {
#pragma omp for simd reduction(+ : squares)
        for (int64_t i = 0; i < n; i++)
            squares += (double)x[i] * x[i];
        float factor = (float)(1 / sqrt(squares));
#pragma omp for nowait
        for (int64_t i = 0; i < n; i++)
            y[i] = factor * x[i];
    }
}
