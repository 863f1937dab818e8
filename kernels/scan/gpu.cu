// One pass: each tile publishes its sum, and looks back at those of the tiles before it.
#include <cub/device/device_scan.cuh>

#include "common/numbers.cuh"

static cudaError_t running_sums(const gx_call *call, void *scratch, size_t &scratch_bytes)
{
    return with_numbers<uint32_t, uint64_t>(call, [&](auto input, auto output, auto size) {
        return cub::DeviceScan::InclusiveSum(scratch, scratch_bytes, input, output, size,
                                             stream_of(call));
    });
}

static const gx_variant variants[] = {
    cub_variant<running_sums>("CUB's DeviceScan::InclusiveSum"),
    {},
};

GX_MODULE("scan", nullptr, variants, cub_version);
