// Each block sums a share of the numbers, and a second kernel sums the blocks.
#include <cub/device/device_reduce.cuh>

#include "common/numbers.cuh"

static cudaError_t sum(const gx_call *call, void *scratch, size_t &scratch_bytes)
{
    return with_numbers<uint32_t, uint64_t>(call, [&](auto input, auto output, auto size) {
        return cub::DeviceReduce::Sum(scratch, scratch_bytes, input, output, size, stream_of(call));
    });
}

static const gx_variant variants[] = {
    cub_variant<sum>("CUB's DeviceReduce::Sum"),
    {},
};

GX_MODULE("reduce", nullptr, variants, cub_version);
