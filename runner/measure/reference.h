// The outputs that a point's cases are compared with: the workload's reference or, where the spec
// describes the workload, its first variant.
#ifndef MEASURE_REFERENCE_H
#define MEASURE_REFERENCE_H

#include "measure/trial.h"

// Gives the trial's bench those of its inputs as they are now, unless it has them. They are taken
// from the shelf if the task has some there.
bool reference_provide(Trial *trial);

// Computes them onto the shelf, for the task's last generation.
bool reference_shelve(Trial *trial, uint64_t *bytes);

#endif
