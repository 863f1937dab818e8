// The fastest of several cases at one point.
//
// Taking each batch's fastest would flatter, since the least of several noisy times is below any
// of their means. So each batch's winner is chosen from the other batches.
#ifndef ANALYSE_CONTEST_H
#define ANALYSE_CONTEST_H

#include "analyse/rounds.h"

typedef struct {
    GArray *entrants;  // of size_t: the cases that have times
    bool lost_entrant; // one failed, here or by timing out at a smaller size
    size_t winner;     // over all rounds; valid if there are entrants
    double *logs;      // of the metric, for each batch; NaN where there is none
} Contest;

Contest *contest_new(void);
void contest_free(Contest *contest);
void contest_enter(Contest *contest, const Run *run, size_t index);
void contest_decide(Contest *contest, const Run *run, Metric metric);

#endif
