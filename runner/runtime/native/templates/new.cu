#include <cstdint>

__global__ void SYMBOL_gpu(int64_t n, const float *x, float *y)
{
    int64_t i = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = (3 * x[i] + 2) * x[i] + 1;
}
