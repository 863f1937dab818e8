// A spec's `precision`: whether an interval has it, and how many rounds would give it.
#ifndef ANALYSE_PRECISION_H
#define ANALYSE_PRECISION_H

#include "analyse/estimate.h"

#include <stdbool.h>

bool precision_is_missed(double noise, double precision);
double precision_rounds_for(const Estimate *pilot, double precision);

#endif
