// A radix sort, from the least significant digit up, with a pass over memory for each digit.
#include <cub/device/device_radix_sort.cuh>

#include "common/numbers.cuh"

static cudaError_t sort_keys(const gx_call *call, void *scratch, size_t &scratch_bytes)
{
    return with_numbers<int32_t, int64_t>(call, [&](auto input, auto output, auto size) {
        return cub::DeviceRadixSort::SortKeys(scratch, scratch_bytes, input, output, size, 0,
                                              static_cast<int>(8 * sizeof *input), stream_of(call));
    });
}

static const gx_variant variants[] = {
    cub_variant<sort_keys>("CUB's DeviceRadixSort::SortKeys"),
    {},
};

GX_MODULE("sort", nullptr, variants, cub_version);
