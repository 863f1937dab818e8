// An array of random numbers whose type is the workload's only parameter.
#ifndef KERNELS_NUMBERS_H
#define KERNELS_NUMBERS_H

#include "gpuexp.h"

typedef enum { NUMBER_I32, NUMBER_I64, NUMBER_F32, NUMBER_F64, NUMBER_TYPES } NumberType;
enum { BUFFER_INPUT, BUFFER_OUTPUT };

static inline NumberType number_type(const gx_point *point)
{
    return (NumberType)point->param[0].i;
}

static inline uint32_t number_element(NumberType type)
{
    static const uint32_t elements[] = {GX_I32, GX_I64, GX_F32, GX_F64};
    return elements[type];
}

static inline size_t number_bytes(NumberType type)
{
    return gx_type_bytes(number_element(type));
}

#ifndef __cplusplus
#include <stdbool.h>

#include "seeded.h"

enum { PARALLEL_FROM_NUMBERS = 1 << 18 };

static const char *const number_type_names[] = {"i32", "i64", "f32", "f64", NULL};

static const gx_param number_params[] = {
    {"type", "the numbers' type", "i32", GX_CHOICE, 0, 0, number_type_names},
    {0},
};

static inline bool number_is_real(NumberType type)
{
    return type == NUMBER_F32 || type == NUMBER_F64;
}

static inline int64_t whole_at(const void *numbers, NumberType type, uint64_t index)
{
    return type == NUMBER_I32 ? ((const int32_t *)numbers)[index]
                              : ((const int64_t *)numbers)[index];
}

static inline double real_at(const void *numbers, NumberType type, uint64_t index)
{
    return type == NUMBER_F32 ? ((const float *)numbers)[index] : ((const double *)numbers)[index];
}

static inline void numbers_shape(gx_point *point, const char *output, uint64_t output_count)
{
    NumberType type = number_type(point);
    point->add_buffer(point, "numbers", number_element(type), GX_IN, point->size);
    point->add_buffer(point, output, number_element(type), GX_OUT, output_count);
    point->items = (double)point->size;
    point->bytes = (point->items + (double)output_count) * (double)number_bytes(type);
}

// Uniform: integers over their whole range, and reals from -1 to 1.
static inline void numbers_fill(const gx_call *call)
{
    void *numbers = call->buf[BUFFER_INPUT];
    NumberType type = number_type(call->point);
    uint64_t size = call->point->size;
    uint64_t seed = call->seed;
#pragma omp parallel for if (size >= PARALLEL_FROM_NUMBERS)
    for (uint64_t i = 0; i < size; i++) {
        int64_t bits = (int64_t)seeded_bits(seed, i);
        if (type == NUMBER_I32)
            ((int32_t *)numbers)[i] = (int32_t)(bits >> 32);
        else if (type == NUMBER_I64)
            ((int64_t *)numbers)[i] = bits;
        else if (type == NUMBER_F32)
            ((float *)numbers)[i] = (float)bits * 0x1p-63F;
        else
            ((double *)numbers)[i] = (double)bits * 0x1p-63;
    }
}
#endif

#endif
