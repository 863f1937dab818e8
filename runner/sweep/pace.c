#include "sweep/pace.h"

#include <math.h>

#define SHORT_STEP_S 10e-3 // warm-up and sampling take about this long, however short the call
#define CALLS_PER_LONG_STEP 2

// The first round warms up for longer, and counts as two steps.
static double steps_between(uint32_t first_round, uint32_t last_round)
{
    return (double)last_round + 1 - first_round + (first_round == 1);
}

static void add_steps(Pace *pace, const Case *item, double steps)
{
    pace->steps_left += steps;
    pace->work_left += steps * point_work(&item->point);
}

void pace_expect(Pace *pace, const Case *item, uint32_t first, uint32_t last)
{
    add_steps(pace, item, steps_between(first, last));
}

void pace_give_up(Pace *pace, const Case *item, uint32_t first, uint32_t last)
{
    add_steps(pace, item, -steps_between(first, last));
}

void pace_complete(Pace *pace, const Case *item, double call_s)
{
    double steps = steps_between(pace->round, pace->round);
    add_steps(pace, item, -steps);
    pace->steps_done += steps;
    pace->work_done += steps * point_work(&item->point);
    pace->calls_s += steps * call_s;
}

// A step costs a fixed time and a few calls. The time taken so far scales that model.
double pace_time_left_s(const Pace *pace, double now_s)
{
    // Small sizes say little of those a thousand times as large.
    if (pace->steps_done == 0 ||
        pace->work_done / pace->steps_done * 1000 < pace->work_left / fmax(pace->steps_left, 1))
        return NAN;
    double s_per_work = CALLS_PER_LONG_STEP * pace->calls_s / pace->work_done;
    double done_s = SHORT_STEP_S * pace->steps_done + s_per_work * pace->work_done;
    double left_s = SHORT_STEP_S * pace->steps_left + s_per_work * fmax(pace->work_left, 0);
    return (now_s - pace->began_s) * left_s / done_s;
}
