// Watching more calls than a round samples, for what a median of a few hides: odd calls that are
// the code's own, times that keep rising, and a slow start that outlasts the warm-up.
#ifndef MEASURE_GUARDS_WATCH_H
#define MEASURE_GUARDS_WATCH_H

#include "measure/trial.h"

// Adds to the trial's habits. The samples had `median_s`, and the first call began at `began_s`.
bool watch_pace(Trial *trial, double median_s, double began_s);

#endif
