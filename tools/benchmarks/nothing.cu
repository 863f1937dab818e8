#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>

__global__ void nothing(int32_t *out)
{
    *out = 1;
}

// As a teardown it follows gpuexp's own samples at once, on the same core.
void bare_loop(int32_t *out)
{
    static cudaStream_t stream;
    if (!stream)
        cudaStreamCreate(&stream);
    std::array<double, 100> times_s;
    for (int pass = 0; pass < 2; pass++) // the first warms up
        for (double &time_s : times_s) {
            auto began = std::chrono::steady_clock::now();
            nothing<<<1, 1, 0, stream>>>(out);
            cudaDeviceSynchronize();
            time_s =
                std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
        }
    std::sort(times_s.begin(), times_s.end());
    printf("bare loop: %g\n", times_s[times_s.size() / 2]);
}
