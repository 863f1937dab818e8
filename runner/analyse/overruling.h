// What may overrule a comparison's verdicts: a duel, or the calls that a budget cut off.
#ifndef ANALYSE_OVERRULING_H
#define ANALYSE_OVERRULING_H

#include "analyse/comparison.h"

// It follows comparison_judge. Between two runs, only the duel can then find a case slower.
void comparison_judge_duel(Comparison *comparison, const Run *present, const Run *former);

// For cases with no round yet. `glimpses` is as a Run has them.
void comparison_judge_glimpses(Comparison *comparison, const json_t *glimpses);

// The place in its history of the latest run in which these cases took their usual time, or less.
size_t comparison_last_good(const Comparison *comparison, GHashTable *ids);

#endif
