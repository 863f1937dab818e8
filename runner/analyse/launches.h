// The best block and grid at each point, and those that cannot be told from it.
#ifndef ANALYSE_LAUNCHES_H
#define ANALYSE_LAUNCHES_H

#include "analyse/results.h"

// Sets launch_rank in a GArray of Result, wherever a variant has two or more to choose from.
void launches_rank(const Run *run, GArray *results);

// The same for the cases that are ranked against each other.
const char *launches_key(const Run *run, const Case *item);

#endif
