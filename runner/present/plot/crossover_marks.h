// A panel's crossovers: each is a whisker on the line at 1, and an entry in a key above the frame.
#ifndef PRESENT_PLOT_CROSSOVER_MARKS_H
#define PRESENT_PLOT_CROSSOVER_MARKS_H

#include "present/plot/tiles.h"

enum { MAX_CROSSOVER_LABELS = 8 }; // in one panel; the others are only marked

guint crossovers_count(const Chart *chart, const Panel *panel, const Scale *x);
void crossovers_draw(const Tiles *tiles, const Chart *chart, const Panel *panel, const Scale *x);

#endif
