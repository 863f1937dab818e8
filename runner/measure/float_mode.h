// A variant may flush denormals or change the rounding, and so may loading a library. That stays
// with the variant: other variants, and the making and checking of data, have the usual mode.
#ifndef MEASURE_FLOAT_MODE_H
#define MEASURE_FLOAT_MODE_H

#include <fenv.h>

femode_t float_mode_take(void); // the calling thread's, which gets the usual one

// These act on each thread of the team.
void float_mode_give(femode_t mode);
void float_mode_suspend(void);
void float_mode_resume(void);

#endif
