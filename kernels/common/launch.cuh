// What the CUDA variants share.
#ifndef KERNELS_LAUNCH_CUH
#define KERNELS_LAUNCH_CUH

#include <cub/version.cuh>
#include <cuda_runtime.h>

#include "gpuexp.h"

inline const char *reason_of(cudaError_t status)
{
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

inline cudaStream_t stream_of(const gx_call *call)
{
    return static_cast<cudaStream_t>(call->stream);
}

inline int device_attribute(cudaDeviceAttr attribute)
{
    int device = 0;
    int value = 0;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&value, attribute, device);
    return value;
}

__host__ __device__ inline uint64_t divide_up(uint64_t count, uint64_t each)
{
    return (count + each - 1) / each;
}

inline const char *require_one_dimension(const gx_call *call)
{
    bool flat =
        call->block[1] <= 1 && call->block[2] <= 1 && call->grid[1] <= 1 && call->grid[2] <= 1;
    return flat ? nullptr : "this kernel takes a block and a grid of one dimension";
}

inline const char *cub_version()
{
    static char text[32];
    snprintf(text, sizeof text, "CUB %d.%d.%d", CUB_MAJOR_VERSION, CUB_MINOR_VERSION,
             CUB_SUBMINOR_VERSION);
    return text;
}

#endif
