#include <gpuexp.h>

static __global__ void shift(uint64_t *x)
{
    *x <<= 1;
}

static const char *launch(gx_call *call)
{
    shift<<<1, 1, 0, static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<uint64_t *>(call->buf[0]));
    return nullptr;
}

static const gx_variant variants[] = {{"shift", "", GX_GPU, 0, nullptr, nullptr, launch}, {}};

GX_MODULE("doubled", nullptr, variants, nullptr);
