// How much of a sweep is done, and how long the rest will take.
#ifndef SWEEP_PACE_H
#define SWEEP_PACE_H

#include "record/case.h"

typedef struct {
    bool is_refining;
    uint32_t round, rounds;
    const Case *current;
    double steps_done, steps_left; // a step is one round of one case
    double work_done, work_left;
    double calls_s; // one call of each step done
    double began_s;
} Pace;

// Adds the case's rounds from `first` to `last` to what is left, or takes them off it.
void pace_expect(Pace *pace, const Case *item, uint32_t first, uint32_t last);
void pace_give_up(Pace *pace, const Case *item, uint32_t first, uint32_t last);
void pace_complete(Pace *pace, const Case *item, double call_s);

// NaN until enough has been measured to say.
double pace_time_left_s(const Pace *pace, double now_s);

#endif
