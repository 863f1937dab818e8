// Giving CUB the arrays of numbers.h in their own types.
#ifndef KERNELS_NUMBERS_CUH
#define KERNELS_NUMBERS_CUH

#include "cub_variant.cuh"
#include "numbers.h"

// Calls action(input, output, size). Sums take the integers as unsigned, so that they wrap.
template <typename Int32, typename Int64, typename Action>
cudaError_t with_numbers(const gx_call *call, Action action)
{
    auto as = [&](auto number) {
        using Number = decltype(number);
        const Number *input = buffer_as<Number>(call, BUFFER_INPUT);
        Number *output = buffer_as<Number>(call, BUFFER_OUTPUT);
        return with_size(call, [&](auto size) { return action(input, output, size); });
    };
    switch (number_type(call->point)) {
    case NUMBER_I32:
        return as(Int32{});
    case NUMBER_I64:
        return as(Int64{});
    case NUMBER_F32:
        return as(float{});
    default:
        return as(double{});
    }
}

#endif
