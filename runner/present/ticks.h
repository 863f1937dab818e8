// Ranges and labelled ticks for logarithmic axes, as gnuplot's `set xtics` takes them.
#ifndef PRESENT_TICKS_H
#define PRESENT_TICKS_H

#include <stdbool.h>

typedef struct {
    double low, high;
    const char *list;
} Ticks;

Ticks ticks_for_sizes(double smallest, double largest, bool binary);
Ticks ticks_for_speedups(double lowest, double highest); // always with room round 1

#endif
