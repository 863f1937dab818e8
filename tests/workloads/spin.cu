#include <cuda_runtime.h>

#include "gpuexp.h"

namespace
{

enum Behaviour {
    right,
    wrong,
    idle,
    once,
    faults,
    hangs,
    overruns,
    bad_launch,
    waits,
    partly_given
};

struct State {
    cudaStream_t streams[5];
    uint64_t calls;
};

__device__ uint64_t now_ns()
{
    uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__global__ void spin(uint64_t length_ns, const uint64_t *in, uint64_t *out, uint64_t addend)
{
    uint64_t began = now_ns();
    uint64_t value = *in + addend;
    while (now_ns() - began < length_ns - 1000) {
    }
    *out = value;
    while (now_ns() - began < length_ns) {
    }
}

const char *setup(gx_call *call)
{
    auto *state =
        new State{{static_cast<cudaStream_t>(call->stream), cudaStreamLegacy, cudaStreamPerThread}};
    cudaStreamCreate(&state->streams[3]);
    cudaStreamCreateWithFlags(&state->streams[4], cudaStreamNonBlocking);
    call->state = state;
    return nullptr;
}

void teardown(gx_call *call)
{
    auto *state = static_cast<State *>(call->state);
    cudaStreamDestroy(state->streams[3]);
    cudaStreamDestroy(state->streams[4]);
    delete state;
}

template <Behaviour behaviour> const char *run(gx_call *call)
{
    auto *state = static_cast<State *>(call->state);
    cudaStream_t stream = state->streams[call->point->param[0].i];
    const auto *in = static_cast<const uint64_t *>(call->buf[0]);
    auto *out = behaviour == faults ? nullptr : static_cast<uint64_t *>(call->buf[1]);
    uint64_t length_ns = behaviour == hangs ? 20000000000U : call->point->size;
    if (behaviour == partly_given)
        spin<<<1, 1, 0, state->streams[0]>>>(2000, in, out, 1);
    if (behaviour != idle && (behaviour != once || state->calls++ == 0))
        spin<<<1, behaviour == bad_launch ? 4096 : 1, 0, stream>>>(length_ns, in, out,
                                                                   behaviour == wrong ? 2 : 1);
    if (behaviour == overruns)
        spin<<<1, 1, 0, stream>>>(length_ns, in, out + 1, 1);
    if (behaviour == waits)
        cudaStreamSynchronize(stream);
    return nullptr;
}

template <Behaviour behaviour> constexpr gx_variant variant(const char *name)
{
    uint32_t flags = behaviour == right ? 0 : GX_ONLY_WHEN_NAMED;
    return {name, "", GX_GPU, flags, nullptr, setup, run<behaviour>, teardown};
}

#define VARIANT(name) variant<name>(#name)

const gx_variant variants[] = {VARIANT(right),
                               VARIANT(wrong),
                               VARIANT(idle),
                               VARIANT(once),
                               VARIANT(faults),
                               VARIANT(hangs),
                               VARIANT(overruns),
                               VARIANT(bad_launch),
                               VARIANT(waits),
                               VARIANT(partly_given),
                               {}};

} // namespace

GX_MODULE("spin", nullptr, variants, nullptr);
