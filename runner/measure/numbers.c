#include "measure/numbers.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

uint64_t whole_at(Numbers numbers, uint64_t index)
{
    size_t bytes = gx_type_bytes(numbers.type);
    uint64_t bits = 0;
    memcpy(&bits, (const char *)numbers.elements + index * bytes, bytes);
    uint64_t sign = type_is_signed(numbers.type) ? UINT64_C(1) << (8 * bytes - 1) % 64 : 0;
    return (bits ^ sign) - sign;
}

const char *numbers_text_at(Numbers numbers, uint64_t index)
{
    uint32_t type = numbers.type;
    if (!type_is_float(type))
        return type_is_signed(type) ? text_format("%" PRId64, (int64_t)whole_at(numbers, index))
                                    : text_format("%" PRIu64, whole_at(numbers, index));
    int digits = type_is_half(type) ? 5 : type_of_parts(type) == GX_F32 ? 9 : 17;
    Number number = number_at(numbers, index);
    return type_is_complex(type)
               ? text_format("%.*g%+.*gi", digits, number.real, digits, number.imaginary)
               : text_format("%.*g", digits, number.real);
}

void numbers_convert(void *to, uint32_t to_type, Numbers from, uint32_t half)
{
#pragma omp parallel for schedule(static) if (from.count >= PARALLEL_FROM_ELEMENTS)
    for (uint64_t i = 0; i < from.count; i++) {
        uint16_t bits = from.type == half
                            ? ((const uint16_t *)from.elements)[i]
                            : half_from_float(half, ((const float *)from.elements)[i]);
        if (to_type == half)
            ((uint16_t *)to)[i] = bits;
        else
            ((float *)to)[i] = half_to_float(half, bits);
    }
}
