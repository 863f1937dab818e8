// The first kernel leaves each block's sum of squares in scratch. Every block of the second adds
// those up for itself, which saves a third launch.
#include <cstdint>
#include <cub/block/block_reduce.cuh>

constexpr int threads = 256;
using Reduce = cub::BlockReduce<double, threads>;

__global__ void add_squares(int64_t n, const float *__restrict__ x, double *sums)
{
    __shared__ Reduce::TempStorage storage;
    double own = 0;
#pragma unroll 4
    for (int64_t i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads)
        own += static_cast<double>(x[i]) * x[i];
    double sum = Reduce(storage).Sum(own);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

__global__ void scale(int64_t n, const float *__restrict__ x, const double *sums,
                      float *__restrict__ y)
{
    __shared__ Reduce::TempStorage storage;
    __shared__ float factor;
    double own = 0;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += threads)
        own += sums[i];
    double squares = Reduce(storage).Sum(own);
    if (threadIdx.x == 0)
        factor = static_cast<float>(rsqrt(squares));
    __syncthreads();
#pragma unroll 4
    for (int64_t i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads)
        y[i] = factor * x[i];
}

void normalise(int64_t n, const float *x, float *y, double *sums, dim3 grid, cudaStream_t stream)
{
    add_squares<<<grid, threads, 0, stream>>>(n, x, sums);
    scale<<<grid, threads, 0, stream>>>(n, x, sums, y);
}
