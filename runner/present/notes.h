// What a reader of the answer must also know: a weak baseline, failures, skips and flags.
#ifndef PRESENT_NOTES_H
#define PRESENT_NOTES_H

#include "analyse/analysis.h"

// Adds to a GArray of Line.
void notes_add(GArray *lines, const Analysis *analysis);

const char *notes_missing_gpu(const Analysis *analysis); // NULL if no case was skipped for that

#endif
