// Runs the device functions of gpu/tuned on their own, for tests/gpu/test_random.py.
//   random_probe SEED WORD WORD WORD WORD ...    (hexadecimal)
// Prints JSON: the Philox block for each seed and counter, and the worst errors of the fast
// intrinsics over all 2^32 words, against double precision.
#include <cstdio>
#include <cstdlib>

#include "fast_normal.cuh"

namespace
{

struct Findings {
    PhiloxBlock block;
    float direction_error; // absolute
    float radius_error;    // absolute
    float normal_share;    // of what the check allows, at the worst radius in the worst direction
};

__global__ void encrypt(PhiloxBlock counter, PhiloxKeys keys, Findings *findings)
{
    findings->block = philox(counter, &keys);
}

// Floats that are not negative sort as their bits do, with NaN above them all.
__device__ unsigned rank_of(double error)
{
    return __float_as_uint(static_cast<float>(error)) & INT32_MAX;
}

__global__ void measure_errors(double direction_error, Findings *findings)
{
    unsigned direction = 0;
    unsigned radius = 0;
    unsigned share = 0;
    for (uint64_t word = blockIdx.x * blockDim.x + threadIdx.x; word <= UINT32_MAX;
         word += gridDim.x * blockDim.x) {
        double half_turns = angle_f32(word);
        float2 fast = fast_direction(word);
        direction = max(direction, rank_of(fast.x - cospi(half_turns)));
        direction = max(direction, rank_of(fast.y - sinpi(half_turns)));
        double exact = sqrt(-2 * log(static_cast<double>(uniform_f32(word))));
        double error = fabs(fast_radius(word) - exact);
        double normal_error = error + (exact + error) * (direction_error + 0x1p-24);
        radius = max(radius, rank_of(error));
        share = max(share, rank_of(normal_error / normal_error_allowed(NORMAL_ERROR_F32, exact)));
    }
    atomicMax(reinterpret_cast<unsigned *>(&findings->direction_error), direction);
    atomicMax(reinterpret_cast<unsigned *>(&findings->radius_error), radius);
    atomicMax(reinterpret_cast<unsigned *>(&findings->normal_share), share);
}

void require(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
}

Findings fetch(const Findings *on_device)
{
    Findings findings;
    require(cudaGetLastError());
    require(cudaMemcpy(&findings, on_device, sizeof findings, cudaMemcpyDeviceToHost));
    return findings;
}

} // namespace

int main(int count, char **arguments)
{
    Findings *on_device = nullptr;
    require(cudaMalloc(&on_device, sizeof *on_device));
    require(cudaMemset(on_device, 0, sizeof *on_device));
    printf("{\"blocks\": [");
    for (int at = 1; at + 4 < count; at += 5) {
        PhiloxBlock counter;
        for (int i = 0; i < 4; i++)
            counter.word[i] = strtoul(arguments[at + 1 + i], nullptr, 16);
        encrypt<<<1, 1>>>(counter, philox_keys(strtoull(arguments[at], nullptr, 16)), on_device);
        PhiloxBlock block = fetch(on_device).block;
        printf("%s\"%08x %08x %08x %08x\"", at > 1 ? ", " : "", block.word[0], block.word[1],
               block.word[2], block.word[3]);
    }
    // The second pass builds on the direction's error from the first.
    for (int pass = 0; pass < 2; pass++)
        measure_errors<<<4096, 256>>>(fetch(on_device).direction_error, on_device);
    Findings findings = fetch(on_device);
    printf("], \"direction_error\": %g, \"radius_error\": %g, \"normal_share\": %g}\n",
           findings.direction_error, findings.radius_error, findings.normal_share);
    return 0;
}
