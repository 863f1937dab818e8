// Count how often each key occurs. Keys lie in [0, bins); counts are 64-bit.
#ifndef HISTOGRAM_H
#define HISTOGRAM_H

#include "gpuexp.h"

enum { PARAM_BINS, PARAM_TYPE, PARAM_DISTRIBUTION };
enum { KEY_U8, KEY_U16, KEY_U32 };
enum { UNIFORM, SKEWED, CONSTANT };
enum { BUFFER_KEYS, BUFFER_COUNTS };

// This many keys cannot overflow a 32-bit counter.
#define KEYS_PER_PASS (UINT64_C(1) << 31)

static inline uint32_t histogram_bins(const gx_call *call)
{
    return (uint32_t)call->point->param[PARAM_BINS].i;
}

static inline int histogram_key_type(const gx_call *call)
{
    return (int)call->point->param[PARAM_TYPE].i;
}

#ifndef __cplusplus
// With a constant `type` this folds to one load.
static inline uint32_t key_at(const void *keys, int type, uint64_t index)
{
    if (type == KEY_U8)
        return ((const uint8_t *)keys)[index];
    return type == KEY_U16 ? ((const uint16_t *)keys)[index] : ((const uint32_t *)keys)[index];
}

const char *histogram_plain_run(gx_call *call);
const char *histogram_tuned_accepts(gx_call *call);
const char *histogram_tuned_setup(gx_call *call);
const char *histogram_tuned_run(gx_call *call);
#endif

#endif
