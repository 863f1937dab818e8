// The words on a panel of lines: crossovers above its frame, and ceilings where no curve passes.
#ifndef PRESENT_PLOT_ANNOTATE_H
#define PRESENT_PLOT_ANNOTATE_H

#include "present/plot/chart.h"
#include "present/plot/sheet.h"

typedef struct {
    Box box;
    const Scale *x, *y;
} Frame;

enum { MAX_CROSSOVER_LABELS = 8 }; // in one panel; the others are only marked

guint crossovers_count(const Chart *chart, const Panel *panel);

// The room that they need above the frame, which depends only on its width and its x scale.
double crossovers_height(const Sheet *sheet, const Chart *chart, const Panel *panel,
                         const Frame *frame);
void crossovers_draw(Sheet *sheet, const Chart *chart, const Panel *panel, const Frame *frame);

void ceilings_draw(Sheet *sheet, const Chart *chart, const Panel *panel, const Frame *frame);

#endif
