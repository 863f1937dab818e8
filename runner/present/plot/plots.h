// Draws every plot that has something to show, and removes those that no longer have.
#ifndef PRESENT_PLOT_PLOTS_H
#define PRESENT_PLOT_PLOTS_H

#include "present/plot/subject.h"

typedef struct {
    const char *name;  // of its files
    PlotFormat format; // of the file that a page should link to
    char *svg;         // whichever formats the folder has
    double width_pt, height_pt;
} Picture;

GArray *pictures_new(void); // a GArray of Picture

// A GArray of Picture. After an error it is NULL, and the folder has no pictures.
GArray *plots_draw(const char *folder, const Subject *subject, GError **error);

#endif
