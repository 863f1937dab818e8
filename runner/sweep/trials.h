// The cases from which advice comes: where the GPU loses, its best case in the mode that meets the
// cause, beside that case as it was and its baseline.
#ifndef SWEEP_TRIALS_H
#define SWEEP_TRIALS_H

#include "analyse/analysis.h"

enum { ADVICE_ROUNDS = 3 };

// Adds to `advice`, a run with no cases, as many as fit in `limit_s`. Gives whether any were
// wanted.
bool trials_choose(const Analysis *analysis, double limit_s, Run *advice);

Case trials_in_mode(const Run *run, const Case *item, Mode mode); // with no planning

#endif
