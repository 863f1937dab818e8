// Kernels for test_own_code.py: y = 2x + 1 on a cube, done rightly and wrongly.
#include <cublas_v2.h>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

__device__ int cell_index(int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    return x < n && y < n && z < n ? (z * n + y) * n + x : -1;
}

__global__ void right(int n, const float *x, float *y)
{
    if (int i = cell_index(n); i >= 0)
        y[i] = 2 * x[i] + 1;
}

__global__ void through_shared(int n, const float *x, float *y)
{
    extern __shared__ float staged[];
    float &own =
        staged[20000 + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
    if (int i = cell_index(n); i >= 0) {
        own = x[i];
        y[i] = 2 * own + 1;
    }
}

__global__ void __launch_bounds__(32) narrow(int n, const float *x, float *y)
{
    y[0] = x[n];
}

__global__ void overruns(int n, const float *x, float *y)
{
    if (int i = cell_index(n); i >= 0)
        y[i] = y[n * n * n] = 2 * x[i] + 1;
}

__global__ void changes_input(int n, float *x, float *y)
{
    if (int i = cell_index(n); i >= 0)
        y[i] = x[i] = 2 * x[i] + 1;
}

void with_thrust(int n, const float *x, float *y, cudaStream_t stream)
{
    thrust::transform(thrust::cuda::par_nosync.on(stream), x, x + n * n * n, y,
                      [] __device__(float value) { return 2 * value + 1; });
}

static cublasHandle_t handle;

void make_handle()
{
    cublasCreate(&handle);
}

void free_handle()
{
    cublasDestroy(handle);
}

void with_cublas(int n, const float *x, float *y)
{
    const float two = 2;
    thrust::fill(thrust::device, y, y + n * n * n, 1.0F);
    cublasSaxpy(handle, n * n * n, &two, x, 1, y, 1);
}

// For the built-in histogram.
__global__ void count(int64_t size, const uint8_t *keys, unsigned long long *counts)
{
    for (int64_t i = threadIdx.x; i < size; i += blockDim.x)
        atomicAdd(counts + keys[i], 1);
}

void histogram(int64_t size, const uint8_t *keys, unsigned long long *counts, int64_t bins,
               dim3 block, cudaStream_t stream)
{
    cudaMemsetAsync(counts, 0, bins * sizeof *counts, stream);
    count<<<1, block, 0, stream>>>(size, keys, counts);
}
