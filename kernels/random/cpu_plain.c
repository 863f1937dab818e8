// The loop that anyone writes first: one block at a time, and the C library's functions.
#include "random.h"

const char *random_plain_run(gx_call *call)
{
    Group *groups = call->buf[BUFFER_VALUES];
    PhiloxKeys keys = philox_keys(call->seed);
    bool f64 = random_is_f64(call->point);
    bool normal = random_is_normal(call->point);
    uint64_t whole = random_bytes(call->point) / GROUP_BYTES;
    size_t rest_bytes = random_bytes(call->point) % GROUP_BYTES;
    for (uint64_t i = 0; i < whole; i++)
        groups[i] = scalar_group(group_bits(&keys, i), f64, normal);
    if (rest_bytes > 0) {
        Group last = scalar_group(group_bits(&keys, whole), f64, normal);
        memcpy(groups + whole, &last, rest_bytes);
    }
    return NULL;
}
