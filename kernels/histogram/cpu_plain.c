// The loop that anyone writes first.
#include <string.h>

#include "histogram.h"

static inline void count_keys(const void *keys, int type, uint64_t size, uint64_t *counts)
{
    for (uint64_t i = 0; i < size; i++)
        counts[key_at(keys, type, i)]++;
}

const char *histogram_plain_run(gx_call *call)
{
    const void *keys = call->buf[BUFFER_KEYS];
    uint64_t *counts = call->buf[BUFFER_COUNTS];
    memset(counts, 0, histogram_bins(call) * sizeof *counts);
    if (histogram_key_type(call) == KEY_U8)
        count_keys(keys, KEY_U8, call->point->size, counts);
    else if (histogram_key_type(call) == KEY_U16)
        count_keys(keys, KEY_U16, call->point->size, counts);
    else
        count_keys(keys, KEY_U32, call->point->size, counts);
    return NULL;
}
