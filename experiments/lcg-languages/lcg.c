// A step waits for the one before it, so a group of lanes advances together.
#include <stdint.h>

enum { GROUP = 64 };

void lcg(int64_t lanes, int64_t steps, uint64_t multiplier, uint64_t increment, uint64_t *states)
{
#pragma omp parallel for
    for (int64_t first = 0; first < lanes; first += GROUP)
        for (int64_t step = 0; step < steps; step++)
            for (int64_t lane = first; lane < first + GROUP; lane++)
                states[lane] = states[lane] * multiplier + increment;
}
