// The measured ceilings that a throughput is set against.
#ifndef PRESENT_PLOT_CEILING_LINES_H
#define PRESENT_PLOT_CEILING_LINES_H

#include "present/plot/chart.h"

typedef struct {
    const char *name; // "GPU read"
    double per_s;
    const char *colour; // a link has that of its mode
} Level;

// A GArray of Level: the ceilings of the panel's strands. Empty for other kinds of chart.
GArray *throughput_levels(const Chart *chart, const Panel *panel);

// For the caption. NULL for other kinds of chart.
const char *throughput_note(const Chart *chart);

#endif
