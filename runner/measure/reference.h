// The outputs that a point's cases are compared with: the workload's reference or, where the spec
// describes the workload, its first variant.
#ifndef MEASURE_REFERENCE_H
#define MEASURE_REFERENCE_H

#include "measure/trial.h"

// Does nothing if the trial's bench has them already.
bool reference_provide(Trial *trial, Team *team);

#endif
