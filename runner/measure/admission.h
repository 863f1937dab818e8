// Whether a mode with slots can serve a variant, and with how many of them.
#ifndef MEASURE_ADMISSION_H
#define MEASURE_ADMISSION_H

#include "measure/measurement.h"

// After a right call on resident data, and a probe of its streams. It ends with a checked call in
// the case's own mode, whose time it gives. A variant that the mode cannot serve is skipped.
bool admission_pass(Measurement *m, double *call_s);

#endif
