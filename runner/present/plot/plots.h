// Draws every plot that has something to show, and removes those that no longer have.
#ifndef PRESENT_PLOT_PLOTS_H
#define PRESENT_PLOT_PLOTS_H

#include "present/plot/subject.h"

typedef struct {
    const char *name, *description; // the first is its files'
    PlotFormat format;              // of the file that a page should link to
    char *svg;                      // whichever formats the folder has
    double width_pt, height_pt;
    const char *reading; // how to read it; or NULL
} Picture;

// A GArray of Picture. After an error it is NULL, and the folder has no pictures.
GArray *plots_draw(const char *folder, const Subject *subject, GError **error);

// What plots_draw last gave for this folder; or NULL, if the folder no longer says.
GArray *plots_read(const char *folder);
void plots_forget(const char *folder); // since they may be out of date

// Those of a comparison's trends that the folder has as SVG, as a GArray of Picture.
GArray *plots_read_trends(const char *folder);

#endif
