// Step many linear congruential generators, modulo 2^64. Lane i starts from i + 1. The size is the
// total of steps; where the lanes do not divide it, the first ones take one step more.
#ifndef LCG_H
#define LCG_H

#include <stdbool.h>

#include "gpuexp.h"

#define LCG_MULTIPLIER UINT64_C(123456789)
#define LCG_INCREMENT UINT64_C(987654321)

enum { PARAM_COUNTER, PARAM_LANES };
enum { COUNTER_I32, COUNTER_I64 };
enum { BUFFER_STATES };

typedef struct {
    uint64_t lanes;
    uint64_t steps;        // of each lane
    uint64_t longer_lanes; // these take one more
    bool counts_in_64_bits;
} Work;

static inline Work lcg_work(const gx_point *point)
{
    uint64_t lanes = (uint64_t)point->param[PARAM_LANES].i;
    Work work = {lanes, point->size / lanes, point->size % lanes,
                 point->param[PARAM_COUNTER].i == COUNTER_I64};
    return work;
}

#ifndef __cplusplus
const char *lcg_plain_run(gx_call *call);
const char *lcg_tuned_setup(gx_call *call);
const char *lcg_tuned_run(gx_call *call);
#endif

#endif
