// A block for each row.
#include <cub/block/block_reduce.cuh>

constexpr int THREADS = 256;

__global__ void softmax(int, int columns, const float *x, float *y)
{
    using Reduce = cub::BlockReduce<float, THREADS>;
    __shared__ Reduce::TempStorage storage;
    __shared__ float largest, total;
    x += (size_t)blockIdx.x * columns;
    y += (size_t)blockIdx.x * columns;

    float own = -INFINITY;
    for (int i = threadIdx.x; i < columns; i += THREADS)
        own = fmaxf(own, x[i]);
    own = Reduce(storage).Reduce(own, [](float a, float b) { return fmaxf(a, b); });
    if (threadIdx.x == 0)
        largest = own;
    __syncthreads();

    own = 0;
    for (int i = threadIdx.x; i < columns; i += THREADS)
        own += expf(x[i] - largest);
    own = Reduce(storage).Sum(own);
    if (threadIdx.x == 0)
        total = own;
    __syncthreads();

    for (int i = threadIdx.x; i < columns; i += THREADS)
        y[i] = expf(x[i] - largest) / total;
}
