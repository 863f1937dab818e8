#include "measure/elements.h"

#include <math.h>
#include <string.h>

#include "measure/scale.h"
#include "record/binding.h"

#define FAR_OFF 0.01
#define FAIR_SHARE 0.02 // of the elements
#define CLEARLY_PAST 10

enum { CHUNK_ELEMENTS = 1 << 12 };

typedef struct {
    double abs, rel;
} Allowance;

static Floats floats_of(const Outputs *outputs, const void *elements)
{
    return (Floats){elements, outputs->buffer->type, outputs->count};
}

static double usual_tolerance(uint32_t type)
{
    return type == GX_F32 ? 1e-5 : 1e-12;
}

// NaN matches NaN. An element that is not written is NaN only under one of the two poisons.
static bool float_passes(double got, double want, Allowance allowance)
{
    return got == want || (isnan(got) && isnan(want)) ||
           (isfinite(want) && fabs(got - want) <= allowance.abs + allowance.rel * fabs(want));
}

static Difference compare_within(const Outputs *outputs, Allowance allowance)
{
    size_t bytes = gx_type_bytes(outputs->buffer->type);
    bool is_float = type_is_float(outputs->buffer->type);
    const char *ours = outputs->got;
    const char *theirs = outputs->want;
    uint64_t wrong = 0;
    uint64_t far_off = 0;
    uint64_t first = UINT64_MAX;
    double worst = 0;
    double worst_far_off = 0;
#pragma omp parallel for reduction(+ : wrong, far_off) reduction(min : first) \
    reduction(max : worst, worst_far_off) if (outputs->count >= PARALLEL_FROM_ELEMENTS)
    for (uint64_t begin = 0; begin < outputs->count; begin += CHUNK_ELEMENTS) {
        uint64_t end = MIN(begin + CHUNK_ELEMENTS, outputs->count);
        if (memcmp(ours + begin * bytes, theirs + begin * bytes, (end - begin) * bytes) == 0)
            continue;
        for (uint64_t i = begin; i < end; i++) {
            double got = is_float ? float_at(floats_of(outputs, ours), i) : 0;
            double want = is_float ? float_at(floats_of(outputs, theirs), i) : 0;
            double error = fabs(got - want);
            if (is_float ? !float_passes(got, want, allowance)
                         : memcmp(ours + i * bytes, theirs + i * bytes, bytes) != 0) {
                wrong++;
                first = MIN(first, i);
                worst = fmax(worst, isnan(error)
                                        ? INFINITY
                                        : error / (fabs(want) + allowance.abs / allowance.rel));
            } else if (error > FAR_OFF * fabs(want)) {
                far_off++;
                worst_far_off = fmax(worst_far_off, error);
            }
        }
    }
    return (Difference){wrong, first, worst, far_off, worst_far_off};
}

// The scale takes several passes to find, so it is left alone if the outputs pass without it.
Difference elements_compare(const Outputs *outputs)
{
    const gx_buffer *buffer = outputs->buffer;
    bool has_own_allowance =
        outputs->tolerance == 0 && (buffer->abs_tol > 0 || buffer->rel_tol > 0);
    double given = outputs->tolerance > 0 ? outputs->tolerance : buffer->tolerance;
    bool is_ours = outputs->is_declared && given == 0 && !has_own_allowance;
    Allowance allowance = has_own_allowance
                              ? (Allowance){buffer->abs_tol, buffer->rel_tol}
                              : (Allowance){0, given > 0 ? given : usual_tolerance(buffer->type)};
    Difference difference = compare_within(outputs, allowance);
    if (difference.wrong > 0 && type_is_float(buffer->type) && !has_own_allowance) {
        Floats want = floats_of(outputs, outputs->want);
        double scale = scale_root_mean_square(
            want, is_ours ? scale_sentinel(floats_of(outputs, outputs->got), want) : INFINITY);
        allowance.abs = allowance.rel * scale;
        difference = compare_within(outputs, allowance);
        difference.scale = scale;
    }
    difference.far_off = is_ours ? difference.far_off : 0;
    return difference;
}

// What is left where terms cancel lies far under the other elements, with few in between.
bool elements_pass_loosely(const Outputs *outputs, const Difference *difference,
                           double largest_input)
{
    Magnitudes all = scale_magnitudes(floats_of(outputs, outputs->want), difference->scale);
    double rounding =
        usual_tolerance(outputs->buffer->type) * fmax(largest_input, all.lower_quartile);
    return difference->worst_far_off > CLEARLY_PAST * rounding ||
           fmin((double)difference->far_off, all.in_middle) > FAIR_SHARE * fmax(all.count, 100);
}
