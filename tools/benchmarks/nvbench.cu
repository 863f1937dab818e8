#include <nvbench/main.cuh>
#include <nvbench/nvbench.cuh>

#include "variant.hpp"

void histogram(nvbench::state &state)
{
    CubHistogram work(state.get_int64("size"));
    state.exec([&](nvbench::launch &launch) { work.launch(launch.get_stream()); });
}

NVBENCH_BENCH(histogram).add_int64_power_of_two_axis("size", nvbench::range(10, 30, 2));
NVBENCH_MAIN
