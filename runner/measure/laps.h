// The steps of a call with transfers, from calls apart from the wall-clock samples.
#ifndef MEASURE_LAPS_H
#define MEASURE_LAPS_H

#include "measure/trial.h"

// `call_s` is about what a whole call takes. Long calls are split in the first round only.
bool laps_measure(Trial *trial, double call_s, Laps *laps);

#endif
