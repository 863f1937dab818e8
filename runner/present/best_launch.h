// The best block and grid at each size, in words.
#ifndef PRESENT_BEST_LAUNCH_H
#define PRESENT_BEST_LAUNCH_H

#include "analyse/analysis.h"

// Adds to a GArray of Line. `series` are one set of parameter values' curves BY_SERIES.
void best_launch_add(GArray *lines, const Analysis *analysis, const GPtrArray *series);

#endif
