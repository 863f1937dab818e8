// The loop that anyone writes first. Its branch cannot be predicted unless nearly all or none pass.
#include "select.h"

const char *select_plain_run(gx_call *call)
{
    const int32_t *values = call->buf[BUFFER_VALUES];
    int32_t *kept = call->buf[BUFFER_KEPT];
    uint64_t size = call->point->size;
    int32_t limit = select_limit(call);
    uint64_t count = 0;
    for (uint64_t i = 0; i < size; i++)
        if (values[i] < limit)
            kept[count++] = values[i];
    *(uint64_t *)call->buf[BUFFER_COUNT] = count;
    return NULL;
}
