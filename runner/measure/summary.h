// The end of a visit: its samples, and all that was noticed, go into its round.
#ifndef MEASURE_SUMMARY_H
#define MEASURE_SUMMARY_H

#include "measure/measurement.h"

void summarise(Measurement *m);

#endif
