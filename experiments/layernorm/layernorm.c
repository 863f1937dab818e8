#include <math.h>
#include <stddef.h>

void layernorm(int rows, int width, const float *x, const float *weight, const float *bias,
               float *y)
{
#pragma omp parallel for
    for (int row = 0; row < rows; row++) {
        const float *from = x + (size_t)row * width;
        float *to = y + (size_t)row * width;
        float sum = 0;
        float squares = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < width; i++)
            sum += from[i];
        float mean = sum / (float)width;
#pragma omp simd reduction(+ : squares)
        for (int i = 0; i < width; i++)
            squares += (from[i] - mean) * (from[i] - mean);
        float scale = 1 / sqrtf(squares / (float)width + 1e-5F);
#pragma omp simd
        for (int i = 0; i < width; i++)
            to[i] = (from[i] - mean) * scale * weight[i] + bias[i];
    }
}
