// The fastest of several cases at one point.
//
// Taking each round's fastest would flatter, since the least of several noisy times is below any
// of their means. So each round's winner is chosen from the other rounds.
#ifndef ANALYSE_CONTEST_H
#define ANALYSE_CONTEST_H

#include "record/run.h"

typedef struct {
    GArray *entrants;  // of size_t: the cases that have times
    bool lost_entrant; // one failed, here or by timing out at a smaller size
    size_t winner;     // over all rounds; valid if there are entrants
    double *logs;      // of the time, for each round; NaN where there is none
} Contest;

Contest *contest_new(void);
void contest_free(Contest *contest);
void contest_enter(Contest *contest, const Run *run, size_t index);
void contest_decide(Contest *contest, const Run *run);

// A failure or a skip in any round is the case's status, and takes all its times away.
Status case_status(const Run *run, size_t index, const char **reason);

// Fills `logs`, which has a place for each of the run's rounds.
void case_log_times(const Run *run, size_t index, double *logs);

#endif
