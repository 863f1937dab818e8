// How many rounds a spec's `precision` takes, judged by the rounds so far as a pilot.
#ifndef ANALYSE_PRECISION_H
#define ANALYSE_PRECISION_H

#include "analyse/estimate.h"
#include "record/run.h"

bool precision_is_missed(Interval interval, double precision);

// Sets every case's `rounds`, so that the further ones take about `left_s` at most.
void precision_choose_rounds(Run *run, double left_s);

#endif
