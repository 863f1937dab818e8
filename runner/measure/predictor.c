#include "measure/predictor.h"

#include "base/clock.h"
#include "measure/seed.h"

static double scrambling_s;

bool predictor_may_learn(const Shape *shape)
{
    uint64_t elements = 0;
    for (uint32_t i = 0; shape->binding->is_declared && i < shape->count; i++)
        if (shape->binding->buffers[i].fill == FILL_FILE)
            elements += shape->buffers[i].declared.count;
    return elements > 0 && elements < UNLEARNABLE_ELEMENTS;
}

// Unrolled, so that the branches lie at many addresses.
static void branch_at_random(uint64_t seed)
{
    for (uint64_t word = 0; word < UNLEARNABLE_ELEMENTS / 64; word++) {
        uint64_t bits = mix_seed(seed, word);
#pragma GCC unroll 64
        for (int bit = 0; bit < 64; bit++)
            if (bits >> bit & 1)
                __asm__ volatile("nop");
    }
}

void predictor_scramble(void)
{
    static uint64_t seed;
    double began_s = clock_now_s();
    seed++;
#pragma omp parallel
    branch_at_random(seed);
    scrambling_s = clock_now_s() - began_s;
}

void predictor_leave_alone(void)
{
    double end_s = clock_now_s() + scrambling_s;
    while (clock_now_s() < end_s)
        continue;
}
