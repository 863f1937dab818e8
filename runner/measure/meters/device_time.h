// How long the GPU itself spends on a call, from samples apart from the wall-clock ones.
#ifndef MEASURE_METERS_DEVICE_TIME_H
#define MEASURE_METERS_DEVICE_TIME_H

#include "measure/trial.h"

bool device_time_probe(Trial *trial); // sets the trial's `probe`

#endif
