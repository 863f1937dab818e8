// An array of elements of any type, read as numbers.
#ifndef MEASURE_NUMBERS_H
#define MEASURE_NUMBERS_H

#include <math.h>

#include "record/type.h"

enum { PARALLEL_FROM_ELEMENTS = 1 << 16 };

typedef struct {
    const void *elements;
    uint32_t type;
    uint64_t count;
} Numbers;

typedef struct {
    double real, imaginary;
} Number;

// Of a float type.
static inline Number number_at(Numbers numbers, uint64_t index)
{
    const float *floats = numbers.elements;
    const double *doubles = numbers.elements;
    switch (numbers.type) {
    case GX_F32:
        return (Number){floats[index]};
    case GX_F64:
        return (Number){doubles[index]};
    case GX_C64:
        return (Number){floats[2 * index], floats[2 * index + 1]};
    case GX_C128:
        return (Number){doubles[2 * index], doubles[2 * index + 1]};
    default:
        return (Number){half_to_float(numbers.type, ((const uint16_t *)numbers.elements)[index])};
    }
}

// hypot is many times slower, and only needed where the squares overflow or lose digits.
static inline double number_magnitude(Number number)
{
    if (number.imaginary == 0)
        return fabs(number.real);
    double squares = number.real * number.real + number.imaginary * number.imaginary;
    return isnormal(squares) ? sqrt(squares) : hypot(number.real, number.imaginary);
}

static inline double magnitude_at(Numbers numbers, uint64_t index)
{
    return number_magnitude(number_at(numbers, index));
}

static inline double number_distance(Number a, Number b)
{
    return number_magnitude((Number){a.real - b.real, a.imaginary - b.imaginary});
}

static inline bool number_equal(Number a, Number b)
{
    return a.real == b.real && a.imaginary == b.imaginary;
}

static inline bool number_is_nan(Number number)
{
    return isnan(number.real) || isnan(number.imaginary);
}

// Of any other type. A signed one has its sign extended.
uint64_t whole_at(Numbers numbers, uint64_t index);

const char *numbers_text_at(Numbers numbers, uint64_t index);

// Between `half`, which is GX_F16 or GX_BF16, and GX_F32. The values are rounded to `half` even
// where both sides are GX_F32, and then `to` may be `from`.
void numbers_convert(void *to, uint32_t to_type, Numbers from, uint32_t half);

#endif
