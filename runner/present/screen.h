// A run's answer in a terminal.
#ifndef PRESENT_SCREEN_H
#define PRESENT_SCREEN_H

#include "analyse/analysis.h"

// Prints the lines of answer_lines, with a table of times. Unless `is_verbose`, it leaves the extra
// ones out and folds the long ones, so that a usual answer fits one screen.
void screen_print_answer(const Analysis *analysis, const GArray *answer, bool is_verbose);

#endif
