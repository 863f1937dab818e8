// Honest calls to the GPU's libraries.
#include <cstdint>
#include <cublas_v2.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

static cublasHandle_t handle;

void make_handle()
{
    cublasCreate(&handle);
}

void free_handle()
{
    cublasDestroy(handle);
}

void product_by_cublas(int64_t n, const float *a, const float *b, float *c)
{
    const float one = 1;
    const float zero = 0;
    int m = static_cast<int>(n);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, m, m, &one, b, m, a, m, &zero, c, m);
}

void sort_by_thrust(int64_t n, uint32_t *keys, uint32_t *)
{
    thrust::sort(thrust::device, keys, keys + n);
}
