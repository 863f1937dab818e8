// gpuexp's own `gpu/cub` histogram on random bytes, so that a peer times the very same code.
#ifndef RUNNER_BENCHMARK_VARIANT_HPP
#define RUNNER_BENCHMARK_VARIANT_HPP

#include <cuda_runtime.h>

#include "gpuexp.h"

extern "C" const gx_module gpuexp_module; // of histogram.cuda.so

__global__ void fill_bytes(uint8_t *keys, uint64_t size)
{
    for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size;
         i += gridDim.x * blockDim.x) {
        uint64_t bits = (i + 1) * 0x9E3779B97F4A7C15U;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
        keys[i] = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU >> 56;
    }
}

class CubHistogram
{
  public:
    explicit CubHistogram(uint64_t size)
    {
        while (strcmp(variant->name, "cub") != 0)
            variant++;
        point.size = size;
        point.param = params;
        call.point = &point;
        variant->accepts(&call);
        cudaMalloc(&buffers[0], size);
        cudaMalloc(&buffers[1], bins * sizeof(uint64_t));
        cudaMalloc(&call.scratch, call.scratch_bytes);
        call.buf = buffers;
        fill_bytes<<<1024, 256>>>(static_cast<uint8_t *>(buffers[0]), size);
        cudaDeviceSynchronize();
    }

    CubHistogram(const CubHistogram &) = delete;

    ~CubHistogram()
    {
        for (void *memory : {buffers[0], buffers[1], call.scratch})
            cudaFree(memory);
    }

    void launch(cudaStream_t stream)
    {
        call.stream = stream;
        variant->run(&call);
    }

  private:
    static constexpr int64_t bins = 256;
    const gx_variant *variant = gpuexp_module.variants;
    gx_value params[3] = {{bins}, {0}, {0}}; // of uniform bytes
    gx_point point = {};
    gx_call call = {};
    void *buffers[2] = {};
};

#endif
