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

cudaError_t select_if(const gx_call *call, void *scratch, size_t &scratch_bytes)
{
    return with_size(call, [&](auto size) {
        return cub::DeviceSelect::If(
            scratch, scratch_bytes, buffer_as<const int32_t>(call, BUFFER_VALUES),
            buffer_as<int32_t>(call, BUFFER_KEPT), buffer_as<int64_t>(call, BUFFER_COUNT), size,
            Below{select_limit(call)}, stream_of(call));
    });
}

__global__ void store_count(int64_t *to, int64_t count)
{
    *to = count;
}

// Thrust returns the count to the host, and outputs belong on the GPU, so this costs one launch
// more than copy_if alone.
template <typename Policy> const char *copy_below(const gx_call *call, Policy policy)
{
    const auto *values = buffer_as<const int32_t>(call, BUFFER_VALUES);
    auto *kept = buffer_as<int32_t>(call, BUFFER_KEPT);
    try {
        int32_t *end = thrust::copy_if(policy, values, values + call->point->size, kept,
                                       Below{select_limit(call)});
        store_count<<<1, 1, 0, stream_of(call)>>>(buffer_as<int64_t>(call, BUFFER_COUNT),
                                                  end - kept);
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
     GX_GPU, 0, require_countable_size, nullptr, thrust_run},
    {"thrust-pool", "the same with a caching allocator", GX_GPU, 0, require_countable_size,
     pool_setup, pool_run, pool_teardown},
    cub_variant<select_if>("CUB's DeviceSelect::If, with scratch allocated beforehand"),
    {},
};

} // namespace

GX_MODULE("select", nullptr, variants, cub_version);
