// How many calls on one upload make the GPU win, where a single call loses.
#ifndef ANALYSE_BREAK_EVEN_H
#define ANALYSE_BREAK_EVEN_H

#include "analyse/result.h"

// Sets break_even_calls in a GArray of Result.
void break_even_add(const Run *run, GArray *results);

#endif
