// NVBench empties the cache by writing to it, so a timed call pays for writing those lines back.
// This one empties it by reading, as gpuexp does, and is otherwise the same.
#include <cuda_runtime.h>

__global__ void read_all(uint4 *vectors, size_t count)
{
    unsigned folded = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        folded |= vectors[i].x;
    if (folded != 0) // never, but the loads cannot be dropped
        vectors->y = folded;
}

cudaError_t empty_by_reading(void * /*memory*/, int /*byte*/, size_t cache_bytes,
                             cudaStream_t stream)
{
    static uint4 *zeros;
    size_t bytes = 3 * cache_bytes;
    if (!zeros) {
        cudaMalloc(&zeros, bytes);
        cudaMemsetAsync(zeros, 0, bytes, stream);
    }
    read_all<<<1024, 256, 0, stream>>>(zeros, bytes / sizeof *zeros);
    return cudaGetLastError();
}

#define cudaMemsetAsync empty_by_reading
#include "nvbench.cu"
