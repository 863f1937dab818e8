// An array in ascending order. The input stays as it is, and the output is a second array.
#ifndef SORT_H
#define SORT_H

#include "common/numbers.h"

const char *sort_plain_run(gx_call *call);
const char *sort_tuned_accepts(gx_call *call);
const char *sort_tuned_setup(gx_call *call);
const char *sort_tuned_run(gx_call *call);
void sort_tuned_teardown(gx_call *call);

#endif
