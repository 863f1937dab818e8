// Launching the user's __global__ function, for module.inc. Both give NULL for success.
#include <cstdint>
#include <cstdio>

// A block that the kernel's registers or shared memory do not allow skips its case.
extern "C" const char *gx_prepare_kernel(void *kernel, const uint32_t *block, uint64_t shared_bytes,
                                         char *reason)
{
    constexpr size_t reason_bytes = 256;
    cudaFuncAttributes attributes = {};
    if (cudaFuncGetAttributes(&attributes, kernel) != cudaSuccess)
        return nullptr; // the launch will fail too, and say why
    unsigned long long threads = 1ULL * block[0] * block[1] * block[2];
    if (threads > static_cast<unsigned>(attributes.maxThreadsPerBlock)) {
        snprintf(reason, reason_bytes, "a block of %llu threads; this kernel allows %d", threads,
                 attributes.maxThreadsPerBlock);
        return reason;
    }
    if (shared_bytes <= static_cast<uint64_t>(attributes.maxDynamicSharedSizeBytes) ||
        (shared_bytes <= INT32_MAX &&
         cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              static_cast<int>(shared_bytes)) == cudaSuccess))
        return nullptr;
    cudaGetLastError();
    snprintf(reason, reason_bytes, "shared_bytes is %llu, more than the GPU has for a block",
             static_cast<unsigned long long>(shared_bytes));
    return reason;
}

extern "C" const char *gx_launch_kernel(void *kernel, void **arguments, const uint32_t *block,
                                        const uint32_t *grid, uint64_t shared_bytes, void *stream)
{
    cudaError_t status = cudaLaunchKernel(kernel, dim3(grid[0], grid[1], grid[2]),
                                          dim3(block[0], block[1], block[2]), arguments,
                                          shared_bytes, static_cast<cudaStream_t>(stream));
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}
