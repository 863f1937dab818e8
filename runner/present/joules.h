// The answer's lines on energy.
#ifndef PRESENT_JOULES_H
#define PRESENT_JOULES_H

#include "analyse/analysis.h"

// Each adds to a GArray of Line, if the run measured energy. `group` is as label_group has it.
void joules_add(GArray *lines, const Analysis *analysis, const char *group);
void joules_add_notes(GArray *lines, const Run *run);

#endif
