// CUB's histogram, as it should be called and as it often is. `cub` counts in 32 bits, in passes
// too short to overflow them. `cub64` asks for 64-bit counters, and each addition in shared memory
// becomes a compare-and-swap loop.
#include <algorithm>
#include <cub/device/device_histogram.cuh>

#include "gpu.cuh"

namespace
{

constexpr unsigned widen_block = 256;

// With no scratch, this only sets `scratch_bytes`.
template <typename Key, typename Counter>
const char *histogram_even(const gx_call *call, void *scratch, size_t &scratch_bytes,
                           const Key *keys, uint64_t size, Counter *counts)
{
    int bins = static_cast<int>(histogram_bins(call)); // 256 does not fit in the keys' own type
    return reason_of(
        cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, keys, counts, bins + 1, 0, bins,
                                            static_cast<int64_t>(size), stream_of(call)));
}

template <typename Counter> const char *ask_scratch(gx_call *call, uint64_t size)
{
    return with_keys(call, [&](auto keys) {
        size_t bytes = 0;
        const char *reason =
            histogram_even(call, nullptr, bytes, keys, size, static_cast<Counter *>(nullptr));
        call->scratch_bytes = std::max<size_t>(bytes, 1);
        return reason;
    });
}

__global__ void widen(const unsigned *narrow, Count *counts, unsigned bins, bool first_pass)
{
    unsigned bin = blockIdx.x * blockDim.x + threadIdx.x;
    if (bin < bins)
        counts[bin] = (first_pass ? 0 : counts[bin]) + narrow[bin];
}

// The 32-bit counts come first in the scratch, and CUB's own storage after them.
size_t narrow_bytes(const gx_call *call)
{
    return divide_up(histogram_bins(call) * sizeof(unsigned), 256) * 256;
}

} // namespace

const char *histogram_cub_accepts(gx_call *call)
{
    const char *reason = ask_scratch<unsigned>(call, std::min(call->point->size, KEYS_PER_PASS));
    call->scratch_bytes += narrow_bytes(call);
    return reason;
}

const char *histogram_cub_run(gx_call *call)
{
    return with_keys(call, [&](auto keys) {
        auto *narrow = static_cast<unsigned *>(call->scratch);
        void *storage = static_cast<char *>(call->scratch) + narrow_bytes(call);
        size_t storage_bytes = call->scratch_bytes - narrow_bytes(call);
        unsigned bins = histogram_bins(call);
        for (uint64_t at = 0; at < call->point->size; at += KEYS_PER_PASS) {
            uint64_t size = std::min(call->point->size - at, KEYS_PER_PASS);
            if (auto reason = histogram_even(call, storage, storage_bytes, keys + at, size, narrow))
                return reason;
            widen<<<divide_up(bins, widen_block), widen_block, 0, stream_of(call)>>>(
                narrow, counts_of(call), bins, at == 0);
        }
        return reason_of(cudaGetLastError());
    });
}

const char *histogram_cub64_accepts(gx_call *call)
{
    return ask_scratch<Count>(call, call->point->size);
}

const char *histogram_cub64_run(gx_call *call)
{
    return with_keys(call, [&](auto keys) {
        size_t bytes = call->scratch_bytes;
        return histogram_even(call, call->scratch, bytes, keys, call->point->size, counts_of(call));
    });
}
