#include <cub/block/block_reduce.cuh>
#include <cuda_bf16.h>

constexpr int threads = 256;

// Every thread gets the sum.
__device__ float sum_over_block(float own)
{
    using Reduce = cub::BlockReduce<float, threads>;
    __shared__ Reduce::TempStorage storage;
    __shared__ float shared;
    float sum = Reduce(storage).Sum(own);
    if (threadIdx.x == 0)
        shared = sum;
    __syncthreads();
    sum = shared;
    __syncthreads();
    return sum;
}

__global__ void layernorm(int /*rows*/, int width, const __nv_bfloat16 *x,
                          const __nv_bfloat16 *weight, const __nv_bfloat16 *bias, __nv_bfloat16 *y)
{
    x += static_cast<size_t>(blockIdx.x) * width;
    y += static_cast<size_t>(blockIdx.x) * width;
    float sum = 0;
    for (int i = threadIdx.x; i < width; i += threads)
        sum += __bfloat162float(x[i]);
    float mean = sum_over_block(sum) / width;
    float squares = 0;
    for (int i = threadIdx.x; i < width; i += threads) {
        float centred = __bfloat162float(x[i]) - mean;
        squares += centred * centred;
    }
    float scale = rsqrtf(sum_over_block(squares) / width + 1e-5F);
    for (int i = threadIdx.x; i < width; i += threads)
        y[i] =
            __float2bfloat16((__bfloat162float(x[i]) - mean) * scale * __bfloat162float(weight[i]) +
                             __bfloat162float(bias[i]));
}
