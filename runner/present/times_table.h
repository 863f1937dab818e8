// The answer's small table of times.
#ifndef PRESENT_TIMES_TABLE_H
#define PRESENT_TIMES_TABLE_H

#include "analyse/analysis.h"

// Adds to a GArray of Line: a few sizes for each set of parameter values, and fewer where `room`
// lines would not hold them. It has the first curves that fit in `columns`. A run with one size, or
// with a map, has no table.
void times_table_add(GArray *lines, const Analysis *analysis, guint room, guint columns);

#endif
