// One round of one case, put together from its visits.
#ifndef SWEEP_VISITS_H
#define SWEEP_VISITS_H

#include "record/round.h"
#include "record/task.h"

typedef struct {
    Task task; // of the next visit, but for its binding
    const char *started;
    Round round;
    GArray *samples_s; // of double
    uint32_t done;
    Skip doubtful_skip; // which its first call is to bear out or not
} Visits;

Visits visits_begin(const Task *task);
void visits_clear(Visits *visits);

bool visits_are_over(const Visits *visits);

// Gives a case that has had its one visit the others too, if they would take less than `limit_s`.
void visits_extend(Visits *visits, double limit_s);

// The visit's samples are in `samples_s` already.
void visits_add(Visits *visits, const Visit *visit);

#endif
