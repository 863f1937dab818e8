// The start of a visit: the variant's code, memory, threads and setup.
#ifndef MEASURE_SET_UP_H
#define MEASURE_SET_UP_H

#include "measure/measurement.h"

bool set_up(Measurement *m);

#endif
