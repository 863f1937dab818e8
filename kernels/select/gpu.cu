// One algorithm, called in three ways. `thrust` allocates and frees its scratch in each call, and
// waits for the count. `thrust-pool` only waits. `cub` does neither: its count stays on the GPU.
#include <cub/device/device_select.cuh>
#include <thrust/copy.h>
#include <thrust/system/cuda/execution_policy.h>

#include "block_cache.cuh"
#include "common/cub_variant.cuh"
#include "select.h"

namespace
{

struct Below {
    int32_t limit;
    __host__ __device__ bool operator()(int32_t value) const
    {
        return value < limit;
    }
};

// CUB 3.0, and so Thrust, overflows an offset and writes out of bounds when about 2^31 values are
// kept in one call. Larger inputs go in passes, each placed by the counts before it.
constexpr uint64_t values_per_pass = uint64_t{1} << 30;

__global__ void store_count(int64_t *to, int64_t count)
{
    *to = count;
}

// `keep` takes a pass's values, their number and their place, and gives how many it kept.
template <typename Keep> void in_passes(const gx_call *call, Keep keep)
{
    const auto *values = buffer_as<const int32_t>(call, BUFFER_VALUES);
    int64_t count = 0;
    for (uint64_t at = 0; at < call->point->size; at += values_per_pass)
        count +=
            keep(values + at, static_cast<int>(std::min(call->point->size - at, values_per_pass)),
                 buffer_as<int32_t>(call, BUFFER_KEPT) + count);
    store_count<<<1, 1, 0, stream_of(call)>>>(buffer_as<int64_t>(call, BUFFER_COUNT), count);
}

cudaError_t select_if(const gx_call *call, void *scratch, size_t &scratch_bytes)
{
    auto *count = buffer_as<int64_t>(call, BUFFER_COUNT);
    auto select = [&](const int32_t *values, int size, int32_t *kept) {
        return cub::DeviceSelect::If(scratch, scratch_bytes, values, kept, count, size,
                                     Below{select_limit(call)}, stream_of(call));
    };
    if (!scratch || call->point->size <= values_per_pass)
        return select(buffer_as<const int32_t>(call, BUFFER_VALUES),
                      static_cast<int>(std::min(call->point->size, values_per_pass)),
                      buffer_as<int32_t>(call, BUFFER_KEPT));
    cudaError_t status = cudaSuccess;
    in_passes(call, [&](const int32_t *values, int size, int32_t *kept) {
        int64_t kept_here = 0;
        if (status == cudaSuccess)
            status = select(values, size, kept);
        if (status == cudaSuccess)
            status = cudaMemcpy(&kept_here, count, sizeof kept_here, cudaMemcpyDeviceToHost);
        return kept_here;
    });
    return status;
}

// Thrust returns the count to the host, and outputs belong on the GPU, so this costs one launch
// more than copy_if alone.
template <typename Policy> const char *copy_below(const gx_call *call, Policy policy)
{
    try {
        in_passes(call, [&](const int32_t *values, int size, int32_t *kept) {
            return thrust::copy_if(policy, values, values + size, kept, Below{select_limit(call)}) -
                   kept;
        });
    } catch (const std::exception &error) {
        return gx_reason(call->point, "%s", error.what());
    }
    return reason_of(cudaGetLastError());
}

const char *thrust_run(gx_call *call)
{
    return copy_below(call, thrust::cuda::par.on(stream_of(call)));
}

const char *pool_setup(gx_call *call)
{
    call->state = new BlockCache;
    return nullptr;
}

const char *pool_run(gx_call *call)
{
    BlockCache &cache = *static_cast<BlockCache *>(call->state);
    return copy_below(call, thrust::cuda::par(cache).on(stream_of(call)));
}

void pool_teardown(gx_call *call)
{
    delete static_cast<BlockCache *>(call->state);
}

const gx_variant variants[] = {
    {"thrust", "thrust::copy_if, which allocates in each call, and a launch to store its count",
     GX_GPU, 0, nullptr, nullptr, thrust_run},
    {"thrust-pool", "the same with a caching allocator", GX_GPU, 0, nullptr, pool_setup, pool_run,
     pool_teardown},
    cub_variant<select_if>("CUB's DeviceSelect::If, with scratch allocated beforehand"),
    {},
};

} // namespace

GX_MODULE("select", nullptr, variants, cub_version);
