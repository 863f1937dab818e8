// The processes that a variant has started, such as a pool's. They are found by their process
// group, which the worker leads.
#ifndef MEASURE_OFFSPRING_H
#define MEASURE_OFFSPRING_H

#include <glib.h>

GArray *offspring_living(void); // of pid_t
double offspring_cpu_s(void);   // of those too that have ended

#endif
