// The loop that anyone writes first: one lane after another, each step waiting for the last.
#include "steppers.h"

const char *lcg_plain_run(gx_call *call)
{
    Work work = lcg_work(call->point);
    for (uint64_t lane = 0; lane < work.lanes; lane++)
        step_one_lane(call->buf[BUFFER_STATES], lane, work.steps + (lane < work.longer_lanes),
                      work.counts_in_64_bits);
    return NULL;
}
