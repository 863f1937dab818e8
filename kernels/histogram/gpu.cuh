#ifndef HISTOGRAM_GPU_CUH
#define HISTOGRAM_GPU_CUH

#include "common/launch.cuh"
#include "histogram.h"

using Count = unsigned long long; // CUDA's atomics do not take uint64_t

// Calls `action` with the keys, as a pointer of their own type.
template <typename Action> const char *with_keys(const gx_call *call, Action action)
{
    const void *keys = call->buf ? call->buf[BUFFER_KEYS] : nullptr;
    if (histogram_key_type(call) == KEY_U8)
        return action(static_cast<const uint8_t *>(keys));
    if (histogram_key_type(call) == KEY_U16)
        return action(static_cast<const uint16_t *>(keys));
    return action(static_cast<const uint32_t *>(keys));
}

inline Count *counts_of(const gx_call *call)
{
    return static_cast<Count *>(call->buf[BUFFER_COUNTS]);
}

const char *histogram_cub_accepts(gx_call *call);
const char *histogram_cub_run(gx_call *call);
const char *histogram_cub64_accepts(gx_call *call);
const char *histogram_cub64_run(gx_call *call);
const char *histogram_kernel_accepts(gx_call *call);
const char *histogram_kernel_setup(gx_call *call);
const char *histogram_kernel_run(gx_call *call);
void histogram_kernel_teardown(gx_call *call);

#endif
