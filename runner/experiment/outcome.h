// How a run ended, and the exit status for that.
#ifndef EXPERIMENT_OUTCOME_H
#define EXPERIMENT_OUTCOME_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t ok, failed;
} Tally;

typedef struct {
    const char *folder; // NULL if it got none
    Tally tally;
    size_t regressed;
    bool is_out_of_time;
} Outcome;

int outcome_status(const Outcome *outcome);
int worse_status(int first, int second);
const char *outcome_summary(const Outcome *outcome, bool met_error); // "40 ok, 2 failed; FOLDER"

#endif
