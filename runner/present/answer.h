// A run's answer, in words.
#ifndef PRESENT_ANSWER_H
#define PRESENT_ANSWER_H

#include "analyse/analysis.h"
#include "present/lines.h"

// A GArray of Line: the findings under their headings, then the context, then the warnings.
GArray *answer_lines(const Analysis *analysis);

#endif
