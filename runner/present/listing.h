// The tables that `check` and `list` print.
#ifndef PRESENT_LISTING_H
#define PRESENT_LISTING_H

#include <stdio.h>

#include "record/description.h"
#include "record/run.h"

void listing_cases(FILE *out, const Run *run, bool knows_memory);
void listing_workload(FILE *out, const Description *workload);

#endif
