// What came of trying other modes.
#ifndef PRESENT_ADVICE_H
#define PRESENT_ADVICE_H

#include "analyse/analysis.h"

// Adds to a GArray of Line, for one set of parameter values, as label_group has it.
void advice_add(GArray *lines, const Analysis *analysis, const char *group);

const char *advice_note(const Analysis *analysis); // on the whole run; or NULL

#endif
