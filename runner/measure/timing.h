// Timing calls by the wall clock, in the way that their mode's row names.
#ifndef MEASURE_TIMING_H
#define MEASURE_TIMING_H

#include "measure/verify.h"

// The wall-clock time of a call, as the mean of `calls` calls on successive input sets. A mode
// with slots makes one call in each instead.
bool trial_time(Trial *trial, Mode mode, uint32_t calls, double *call_s);
// The same, after trial_get_ready.
bool trial_time_once_ready(Trial *trial, Mode mode, uint32_t calls, double *call_s);

// One call whose outputs verify_call or verify_result can then judge.
bool trial_get_ready_for_check(Trial *trial, Mode mode, Check check);
bool trial_time_for_check(Trial *trial, Mode mode, Check check, double *call_s);

// As trial_time, with `lost_s` for how long the host kept a call's threads from running. It sees
// nothing of threads other than the team's.
bool trial_time_with_losses(Trial *trial, Mode mode, uint32_t calls, double *call_s,
                            double *lost_s);

#endif
