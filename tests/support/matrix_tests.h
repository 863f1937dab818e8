// What the tests of gemm and pairs share.
#ifndef TESTS_MATRIX_TESTS_H
#define TESTS_MATRIX_TESTS_H

#include "common/matrix.h"
#include "support/direct.h"

static inline double element(const Direct *direct, int buffer, uint64_t index)
{
    return matrix_at(direct->buffers[buffer], direct->shape.buffers[buffer].declared.type, index);
}

static inline void set_element(Direct *direct, int buffer, uint64_t index, double value)
{
    matrix_store(direct->buffers[buffer], direct->shape.buffers[buffer].declared.type, index,
                 value);
}

static inline const char *verdict(const Direct *direct)
{
    return direct->module.workload.check(&direct->call, &direct->call);
}

// Each CPU variant must give `want`, and the check must agree.
static inline void assert_answer(Direct *direct, int output, const double *want, double tolerance)
{
    for (int tuned = 0; tuned < 2; tuned++) {
        direct_run(direct, tuned ? "tuned" : "plain", tuned ? 2 : 1);
        for (uint64_t i = 0; i < direct->shape.buffers[output].declared.count; i++)
            assert_near(element(direct, output, i), want[i], tolerance);
        assert_null(verdict(direct));
    }
}

// A right output must fail with one element off by `error`, or left as either of the poisons.
static inline void assert_element_is_checked(Direct *direct, int output, uint64_t index,
                                             double error)
{
    size_t bytes = gx_type_bytes(direct->shape.buffers[output].declared.type);
    double right = element(direct, output, index);
    set_element(direct, output, index, right + error);
    assert_non_null(verdict(direct));
    for (int poison = 0x7F; poison <= 0xFF; poison += 0x80) {
        memset((char *)direct->buffers[output] + index * bytes, poison, bytes);
        assert_non_null(verdict(direct));
    }
    set_element(direct, output, index, right);
    assert_null(verdict(direct));
}

// To the nearest number with ten bits of mantissa.
static inline float to_tf32(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits + 0x1000) & ~0x1FFFU;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

#endif
