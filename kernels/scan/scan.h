// The running sums of an array, each with its own element included. Integers wrap.
#ifndef SCAN_H
#define SCAN_H

#include "common/numbers.h"

const char *scan_plain_run(gx_call *call);
const char *scan_tuned_accepts(gx_call *call);
const char *scan_tuned_setup(gx_call *call);
const char *scan_tuned_run(gx_call *call);

#endif
