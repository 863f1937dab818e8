#include "measure/elements.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "record/binding.h"

enum { PARALLEL_FROM_ELEMENTS = 1 << 16, CHUNK_ELEMENTS = 1 << 12 };

typedef struct {
    double abs, rel;
} Allowance;

static double float_at(const void *elements, uint32_t type, uint64_t index)
{
    return type == GX_F32 ? ((const float *)elements)[index] : ((const double *)elements)[index];
}

static const char *element_text(const void *elements, uint32_t type, uint64_t index)
{
    if (type_is_float(type))
        return text_format("%.*g", type == GX_F32 ? 9 : 17, float_at(elements, type, index));
    size_t bytes = gx_type_bytes(type);
    uint64_t bits = 0;
    memcpy(&bits, (const char *)elements + index * bytes, bytes);
    uint64_t sign = UINT64_C(1) << (8 * bytes - 1);
    return type_is_signed(type) ? text_format("%" PRId64, (int64_t)((bits ^ sign) - sign))
                                : text_format("%" PRIu64, bits);
}

// Of the finite elements, scaled by the largest so that no square overflows.
static double root_mean_square(const void *elements, uint32_t type, uint64_t count)
{
    double largest = 0;
    double squares = 0;
#pragma omp parallel for reduction(max : largest) if (count >= PARALLEL_FROM_ELEMENTS)
    for (uint64_t i = 0; i < count; i++) {
        double magnitude = fabs(float_at(elements, type, i));
        largest = isfinite(magnitude) && magnitude > largest ? magnitude : largest;
    }
#pragma omp parallel for reduction(+ : squares) if (count >= PARALLEL_FROM_ELEMENTS)
    for (uint64_t i = 0; i < count; i++) {
        double scaled = float_at(elements, type, i) / largest;
        squares += isfinite(scaled) ? scaled * scaled : 0;
    }
    return largest * sqrt(squares / (double)count);
}

static Allowance allowance_for(const gx_buffer *buffer, const void *want, uint64_t count,
                               double tolerance)
{
    if (tolerance == 0 && (buffer->abs_tol > 0 || buffer->rel_tol > 0))
        return (Allowance){buffer->abs_tol, buffer->rel_tol};
    if (tolerance == 0)
        tolerance = buffer->tolerance;
    if (tolerance == 0)
        tolerance = buffer->type == GX_F32 ? 1e-5 : 1e-12;
    return (Allowance){tolerance * root_mean_square(want, buffer->type, count), tolerance};
}

// NaN fails, and an infinity passes only as itself.
static bool float_passes(double got, double want, Allowance allowance)
{
    return got == want ||
           (isfinite(want) && fabs(got - want) <= allowance.abs + allowance.rel * fabs(want));
}

const char *compare_elements(const gx_buffer *buffer, const void *got, const void *want,
                             uint64_t count, double tolerance)
{
    uint32_t type = buffer->type;
    size_t bytes = gx_type_bytes(type);
    Allowance allowance =
        type_is_float(type) ? allowance_for(buffer, want, count, tolerance) : (Allowance){0};
    uint64_t wrong = 0;
    uint64_t first = UINT64_MAX;
    bool is_large = count >= PARALLEL_FROM_ELEMENTS;
#pragma omp parallel for reduction(+ : wrong) reduction(min : first) if (is_large)
    for (uint64_t begin = 0; begin < count; begin += CHUNK_ELEMENTS) {
        uint64_t end = MIN(begin + CHUNK_ELEMENTS, count);
        const char *ours = got;
        const char *theirs = want;
        if (!type_is_float(type) &&
            memcmp(ours + begin * bytes, theirs + begin * bytes, (end - begin) * bytes) == 0)
            continue;
        for (uint64_t i = begin; i < end; i++) {
            bool passes =
                type_is_float(type)
                    ? float_passes(float_at(got, type, i), float_at(want, type, i), allowance)
                    : memcmp(ours + i * bytes, theirs + i * bytes, bytes) == 0;
            wrong += !passes;
            first = passes ? first : MIN(first, i);
        }
    }
    if (wrong == 0)
        return NULL;
    return text_format("%s[%" PRIu64 "] is %s, not %s; %" PRIu64 " of %" PRIu64 " elements wrong",
                       buffer->name, first, element_text(got, type, first),
                       element_text(want, type, first), wrong, count);
}
