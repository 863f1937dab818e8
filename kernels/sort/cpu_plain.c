// The call that anyone writes first.
#include <stdlib.h>
#include <string.h>

#include "sort.h"

#define DEFINE_COMPARISON(name, Key)                       \
    static int name(const void *first, const void *second) \
    {                                                      \
        Key a = *(const Key *)first;                       \
        Key b = *(const Key *)second;                      \
        return (a > b) - (a < b);                          \
    }

DEFINE_COMPARISON(compare_i32, int32_t)
DEFINE_COMPARISON(compare_i64, int64_t)
DEFINE_COMPARISON(compare_f32, float)
DEFINE_COMPARISON(compare_f64, double)

const char *sort_plain_run(gx_call *call)
{
    static int (*const comparisons[])(const void *, const void *) = {compare_i32, compare_i64,
                                                                     compare_f32, compare_f64};
    NumberType type = number_type(call->point);
    void *sorted = call->buf[BUFFER_OUTPUT];
    memcpy(sorted, call->buf[BUFFER_INPUT], call->point->size * number_bytes(type));
    qsort(sorted, call->point->size, number_bytes(type), comparisons[type]);
    return NULL;
}
