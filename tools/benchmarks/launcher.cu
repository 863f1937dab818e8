// For Triton's do_bench, which calls it from Python.
#include <memory>

#include "variant.hpp"

static std::unique_ptr<CubHistogram> work;

extern "C" void prepare(uint64_t size)
{
    work.reset(size ? new CubHistogram(size) : nullptr);
}

extern "C" void launch()
{
    work->launch(cudaStreamLegacy);
}
