// A duel measures today's code and an earlier run's by turns, in the same batches, so that the host
// slows both alike. A bout is one case of it.
#ifndef ANALYSE_BOUTS_H
#define ANALYSE_BOUTS_H

#include "analyse/regression.h"
#include "record/run.h"

// A bout is looked at after this many rounds, and again each time that they have doubled.
enum { FIRST_LOOK_ROUNDS = 6, LOOKS = 4, MOST_BOUT_ROUNDS = FIRST_LOOK_ROUNDS << (LOOKS - 1) };

typedef struct {
    Change change;  // CHANGE_MISSING with under two pairs of rounds
    Interval ratio; // today's time over the former's, with the limits that the verdict goes by
    double former_s, present_s;
    uint32_t rounds;
    bool is_open;     // more rounds could still show it to be slower
    double suspicion; // the ratio's logarithm, in standard errors
} Bout;

// The runs have the same cases in the same order, and so has the GArray of Bout.
GArray *bouts_judge(const Run *present, const Run *former, double threshold);

#endif
