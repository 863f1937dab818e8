#include <cstdint>

__global__ void lcg(int64_t lanes, int64_t steps, uint64_t multiplier, uint64_t increment,
                    uint64_t *states)
{
    int64_t lane = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (lane >= lanes)
        return;
    uint64_t state = states[lane];
    for (int64_t step = 0; step < steps; step++)
        state = state * multiplier + increment;
    states[lane] = state;
}
