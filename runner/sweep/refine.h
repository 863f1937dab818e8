// Choosing the sizes of one pass of refinement, within a budget of time.
#ifndef SWEEP_REFINE_H
#define SWEEP_REFINE_H

#include "plan/plan.h"

typedef struct {
    double left_s;
    double process_s, first_call_process_s; // what a worker costs beyond its rounds' own time
} Budget;

// A GArray of ExtraPoint. Sets `is_short_of_time` if a headline crossing wanted more than fits.
GArray *refine_choose(const Run *run, const Budget *budget, bool *is_short_of_time);

#endif
