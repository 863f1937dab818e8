// Inputs from a small file cannot rotate, so the CPU's branch predictor would learn them.
#ifndef MEASURE_PREDICTOR_H
#define MEASURE_PREDICTOR_H

#include "workload/shape.h"

bool predictor_may_learn(const Shape *shape);

// On each thread of the team, random branches push out what the predictor knows.
void predictor_scramble(void);
// As long a wait that teaches it nothing, for comparison: a core's wide units go to sleep in
// either.
void predictor_leave_alone(void);

#endif
