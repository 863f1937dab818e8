// The loop that anyone writes first: each pair is worked out from its two rows alone.
#include <tgmath.h>

#include "pairs.h"

#define Real float
#define TYPED(name) name##_f32
#include "each_pair.inc"

#define Real double
#define TYPED(name) name##_f64
#include "each_pair.inc"

const char *pairs_plain_run(gx_call *call)
{
    if (pairs_type(call->point) == GX_F32)
        each_pair_f32(call->point, call->buf[BUFFER_ROWS], call->buf[BUFFER_RESULTS]);
    else
        each_pair_f64(call->point, call->buf[BUFFER_ROWS], call->buf[BUFFER_RESULTS]);
    return NULL;
}
