// A run's answer, in words.
#ifndef PRESENT_ANSWER_H
#define PRESENT_ANSWER_H

#include <stdio.h>

#include "record/run.h"

// `results` is a GArray of Result.
void answer_print(FILE *out, const Run *run, const GArray *results);

#endif
