// speedup.svg and speedup.png: a panel for each set of parameter values, with curves against size
// or, for a single size, bars.
#ifndef PRESENT_SPEEDUP_PLOT_H
#define PRESENT_SPEEDUP_PLOT_H

#include "base/error.h"
#include "record/run.h"

// Draws nothing, and clears `drawn`, if the run has no speedup.
bool speedup_plot(const char *folder, const Run *run, bool *drawn, GError **error);

#endif
