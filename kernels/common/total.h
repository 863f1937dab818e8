// A count, or a sum of numbers of any type. Integers wrap in `whole`, and reals go to `real`.
#ifndef KERNELS_TOTAL_H
#define KERNELS_TOTAL_H

#include <stdint.h>

typedef struct {
    uint64_t whole;
    double real;
} Total;

static inline Total total_add(Total a, Total b)
{
    return (Total){a.whole + b.whole, a.real + b.real};
}

#endif
