// Which guards a visit runs, and what it is told of the habits that earlier ones have found.
#ifndef SWEEP_GUARDING_H
#define SWEEP_GUARDING_H

#include "record/run.h"
#include "record/task.h"

typedef struct {
    GHashTable *habits;  // of Habits, for each variant, and for it at each problem and thread count
    GHashTable *tested;  // the code that has been given new inputs at a problem
    GHashTable *watched; // the size at which each piece of code last had a long watch
    GHashTable *examined; // for advice: the latest round of each case in the run that it is for
} Guarding;

// With what its rounds have found. A run of advice takes that from `advised`, and has no guards.
Guarding guarding_begin(const Run *run, const Run *advised);
void guarding_clear(Guarding *guarding);

// For the first visit of the case at `index`. The task has its binding.
void guarding_prepare(const Guarding *guarding, const Run *run, size_t index, Task *task);
void guarding_learn(Guarding *guarding, const Task *task, const Round *round);

#endif
