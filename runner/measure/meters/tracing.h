// Traced calls, which come after a process's wall-clock samples at a point.
#ifndef MEASURE_METERS_TRACING_H
#define MEASURE_METERS_TRACING_H

#include "measure/trial.h"

// The device must be tracing, and the variant warm. It sets the round's `trace`, or else its
// `trace_problem`, and gives false only if the trial fails.
bool tracing_take(Trial *trial, Round *round);

#endif
