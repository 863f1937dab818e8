// What the checks of a run could not show, and the work that it kept off the clock.
#ifndef PRESENT_CAVEATS_H
#define PRESENT_CAVEATS_H

#include "analyse/analysis.h"

// These add to a GArray of Line.
void caveats_add_context(GArray *lines, const Analysis *analysis);
void caveats_add_warnings(GArray *lines, const Analysis *analysis);

#endif
