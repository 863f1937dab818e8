// The loop that anyone writes first, with a double for the running sum of f32.
#include "scan.h"

#define DEFINE_SCAN(name, Number, Sum)                               \
    static void name(const void *input, void *output, uint64_t size) \
    {                                                                \
        Sum sum = 0;                                                 \
        for (uint64_t i = 0; i < size; i++) {                        \
            sum += ((const Number *)input)[i];                       \
            ((Number *)output)[i] = (Number)sum;                     \
        }                                                            \
    }

DEFINE_SCAN(scan_i32, uint32_t, uint32_t)
DEFINE_SCAN(scan_i64, uint64_t, uint64_t)
DEFINE_SCAN(scan_f32, float, double)
DEFINE_SCAN(scan_f64, double, double)

const char *scan_plain_run(gx_call *call)
{
    static void (*const scans[])(const void *, void *, uint64_t) = {scan_i32, scan_i64, scan_f32,
                                                                    scan_f64};
    scans[number_type(call->point)](call->buf[BUFFER_INPUT], call->buf[BUFFER_OUTPUT],
                                    call->point->size);
    return NULL;
}
