// The loop that anyone writes first. A float would lose the digits of a long sum, so f32 is summed
// in a double.
#include "reduce.h"

#define DEFINE_SUM(name, Number, Sum)                                \
    static void name(const void *input, void *output, uint64_t size) \
    {                                                                \
        const Number *numbers = input;                               \
        Sum sum = 0;                                                 \
        for (uint64_t i = 0; i < size; i++)                          \
            sum += numbers[i];                                       \
        *(Number *)output = (Number)sum;                             \
    }

DEFINE_SUM(sum_i32, uint32_t, uint32_t)
DEFINE_SUM(sum_i64, uint64_t, uint64_t)
DEFINE_SUM(sum_f32, float, double)
DEFINE_SUM(sum_f64, double, double)

const char *reduce_plain_run(gx_call *call)
{
    static void (*const sums[])(const void *, void *, uint64_t) = {sum_i32, sum_i64, sum_f32,
                                                                   sum_f64};
    sums[number_type(call->point)](call->buf[BUFFER_INPUT], call->buf[BUFFER_OUTPUT],
                                   call->point->size);
    return NULL;
}
