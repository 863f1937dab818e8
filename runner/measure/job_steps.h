// The steps of a job that have files of their own. visit.c has the others, and their order.
#ifndef MEASURE_JOB_STEPS_H
#define MEASURE_JOB_STEPS_H

#include "measure/measurement.h"

bool set_up(Measurement *m);

// After a right call on resident data, and a probe of its streams. It ends with a checked call in
// the case's own mode, whose time it gives. A variant that the mode cannot serve is skipped.
bool admission_pass(Measurement *m, double *call_s);

// After a first call. It makes another only in a process that has started CUDA's driver.
bool gpu_use_find(Measurement *m);
bool gpu_use_is_possible(const Task *task); // before that

bool sampling_warm_up(Measurement *m);
bool sampling_take(Measurement *m);
// For a revisit, which is too short to tell a fall from noise, so its samples stand as they come.
bool sampling_take_again(Measurement *m);

// After the samples. It skips a `mapped` case whose time the host's memory has bent.
bool mapped_reach_check(Measurement *m);

void summarise(Measurement *m);

#endif
