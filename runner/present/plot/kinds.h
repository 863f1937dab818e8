// The kinds of plot. Each opens and fills the sheet; or gives false, having nothing to show.
#ifndef PRESENT_PLOT_KINDS_H
#define PRESENT_PLOT_KINDS_H

#include "present/plot/sheet.h"

// Speedup, time or throughput: against the size or a parameter, or as bars. The plot against
// threads is always lines.
bool line_plot(Sheet *sheet, const Subject *subject, PlotKind kind);
bool bar_plot(Sheet *sheet, const Subject *subject, PlotKind kind);

bool breakdown_plot(Sheet *sheet, const Subject *subject);
bool launch_plot(Sheet *sheet, const Subject *subject);
bool timeline_plot(Sheet *sheet, const Subject *subject);

#endif
