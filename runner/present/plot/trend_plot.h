// A history's times and crossovers, by date: trend-time and trend-crossover.
#ifndef PRESENT_PLOT_TREND_PLOT_H
#define PRESENT_PLOT_TREND_PLOT_H

#include "analyse/comparison.h"
#include "record/plot_style.h"

// `crossings` has a GArray of ArchivedCrossing for each earlier run.
bool trends_draw(const char *folder, const Comparison *comparison, const GPtrArray *crossings,
                 const PlotStyle *style, GError **error);

#endif
