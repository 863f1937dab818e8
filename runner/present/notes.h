// What a reader of the answer must also know: failures, skips and flags.
#ifndef PRESENT_NOTES_H
#define PRESENT_NOTES_H

#include <stdio.h>

#include "record/run.h"

// `results` is a GArray of Result.
void notes_print(FILE *out, const Run *run, const GArray *results);

#endif
