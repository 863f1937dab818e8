// The best setting at each size, in words.
#ifndef PRESENT_BEST_SETTING_H
#define PRESENT_BEST_SETTING_H

#include "analyse/analysis.h"

// Adds to a GArray of Line. `series` are one set of parameter values' curves BY_SERIES.
void best_setting_add(GArray *lines, const Analysis *analysis, const GPtrArray *series);

#endif
