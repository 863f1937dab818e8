// Copy the values that lie below a limit, in order, and count them. Values are uniform in
// [0, VALUE_RANGE), so the limit sets the fraction kept.
#ifndef SELECT_H
#define SELECT_H

#include "gpuexp.h"

enum { PARAM_KEEP };
enum { BUFFER_VALUES, BUFFER_COUNT, BUFFER_KEPT };
enum { VALUE_BITS = 30, VALUE_RANGE = 1 << VALUE_BITS };

static inline int32_t select_limit(const gx_call *call)
{
    return (int32_t)(call->point->param[PARAM_KEEP].f * (double)VALUE_RANGE);
}

#ifndef __cplusplus
const char *select_plain_run(gx_call *call);
const char *select_tuned_accepts(gx_call *call);
const char *select_tuned_setup(gx_call *call);
const char *select_tuned_run(gx_call *call);
#endif

#endif
