// Timing calls by the wall clock, in the way that their mode's row names.
#ifndef MEASURE_TIMING_H
#define MEASURE_TIMING_H

#include "measure/trial.h"

// The wall-clock time of a call, as the mean of `calls` calls on successive input sets.
bool trial_time(Trial *trial, Mode mode, uint32_t calls, double *call_s);
// The same, after trial_get_ready.
bool trial_time_once_ready(Trial *trial, Mode mode, uint32_t calls, double *call_s);

#endif
