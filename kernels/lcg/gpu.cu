// The grid's threads share out the lanes, and step them one after another.
//
// As it is naturally written, nvcc unrolls the loop and merges the steps of each pass into one, by
// a power of the multiplier: that is `folded`, whose rate counts steps that it never takes. `loop`
// hides each new state behind an empty asm. tests/kernels/test_lcg_code.py reads the code of both.
#include "common/launch.cuh"
#include "lcg.h"

namespace
{

constexpr unsigned default_block = 256;

template <typename Counter, bool may_fold> __global__ void step_lanes(uint64_t *states, Work work)
{
    uint64_t threads = uint64_t{gridDim.x} * blockDim.x;
    uint64_t thread = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    for (uint64_t lane = thread; lane < work.lanes; lane += threads) {
        auto steps = static_cast<Counter>(work.steps + (lane < work.longer_lanes));
        uint64_t state = lane + 1;
        for (Counter step = 0; step < steps; step++) {
            state = LCG_MULTIPLIER * state + LCG_INCREMENT;
            if (!may_fold)
                asm volatile("" : "+l"(state));
        }
        states[lane] = state;
    }
}

const char *accepts(gx_call *call)
{
    if (auto reason = require_one_dimension(call))
        return reason;
    if (call->block[0] == 0)
        call->block[0] = default_block;
    uint64_t blocks = divide_up(lcg_work(call->point).lanes, call->block[0]);
    if (call->grid[0] == 0)
        call->grid[0] = blocks < INT32_MAX ? blocks : INT32_MAX;
    return nullptr;
}

template <bool may_fold> const char *run(gx_call *call)
{
    Work work = lcg_work(call->point);
    auto kernel =
        work.counts_in_64_bits ? step_lanes<int64_t, may_fold> : step_lanes<int32_t, may_fold>;
    kernel<<<call->grid[0], call->block[0], 0, stream_of(call)>>>(
        static_cast<uint64_t *>(call->buf[BUFFER_STATES]), work);
    return reason_of(cudaGetLastError());
}

const gx_variant variants[] = {
    {"loop", "one multiplication for each step; by default, a thread for each lane", GX_GPU,
     GX_BLOCK | GX_GRID, accepts, nullptr, run<false>},
    {"folded", "pitfall: the compiler merges steps, so it seems faster than the GPU can multiply",
     GX_GPU, GX_BLOCK | GX_GRID | GX_ONLY_WHEN_NAMED, accepts, nullptr, run<true>},
    {},
};

} // namespace

GX_MODULE("lcg", nullptr, variants, nullptr);
