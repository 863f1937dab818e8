// The answer's words on what is too close to matter, and on what the host's drift leaves open.
#ifndef PRESENT_STEADINESS_H
#define PRESENT_STEADINESS_H

#include "analyse/analysis.h"

// "within 20% from 4Mi on; either will do". NULL if the curve does not end in a near-tie.
const char *steadiness_tie(const Curve *curve);

// NULL unless the drift is more of the intervals than the run's own noise is.
const char *steadiness_note(const Analysis *analysis);

#endif
