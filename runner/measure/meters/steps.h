// The steps of a call with transfers, from calls apart from the wall-clock samples.
#ifndef MEASURE_METERS_STEPS_H
#define MEASURE_METERS_STEPS_H

#include "measure/trial.h"

// `call_s` is about what a whole call takes. Long calls are split in the first round only.
bool steps_measure(Trial *trial, double call_s, Steps *steps);

#endif
