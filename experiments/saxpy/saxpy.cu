#include <cstdint>

__global__ void saxpy(int64_t n, float a, const float *__restrict__ x, float *__restrict__ y)
{
    int64_t i = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}
