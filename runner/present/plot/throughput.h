// What a throughput counts, and the measured ceilings to set it against.
#ifndef PRESENT_PLOT_THROUGHPUT_H
#define PRESENT_PLOT_THROUGHPUT_H

#include "present/plot/chart.h"

// Operations where arithmetic is the nearer ceiling, or else bytes, or else items.
Unit throughput_unit(const Analysis *analysis);
double throughput_work(const Point *point, Unit unit); // of one call

typedef struct {
    const char *name; // "GPU read"
    double per_s;
    const char *colour; // a link has that of its mode
} Level;

// A GArray of Level: the ceilings of the panel's traces. Empty for other kinds of chart.
GArray *throughput_levels(const Chart *chart, const Panel *panel);

// For the caption. NULL for other kinds of chart.
const char *throughput_note(const Chart *chart);

#endif
