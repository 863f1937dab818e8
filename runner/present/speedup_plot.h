// speedup.svg and speedup.png: a panel for each set of parameter values, with curves against size
// or, for a single size, bars.
#ifndef PRESENT_SPEEDUP_PLOT_H
#define PRESENT_SPEEDUP_PLOT_H

#include "analyse/analysis.h"
#include "base/error.h"

// Draws nothing, and clears `drawn`, if the run has no speedup.
bool speedup_plot(const char *folder, const Analysis *analysis, bool *drawn, GError **error);

#endif
