// Inputs from a small file cannot rotate, so the CPU's branch predictor may learn them. Timing
// cannot tell whether it has: clearing the predictor also puts the core's vector units to sleep.
#ifndef MEASURE_PREDICTOR_H
#define MEASURE_PREDICTOR_H

#include "measure/trial.h"

bool predictor_may_flatter(const Trial *trial, double call_s);

#endif
