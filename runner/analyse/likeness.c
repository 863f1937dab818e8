#include "analyse/likeness.h"

#include <math.h>

// The fit starts from these, and holds each to within about SPREAD of its start, in logarithms.
// They were chosen on three of the recorded spaces of docs/figures.md.
static const double usual_weights[GAP_COUNT] = {0.1, 0.3, 0.3};
#define USUAL_NOISE 0.02
#define SPREAD 2.0
enum { STEPS = 8 };

enum { TWOS_IN_A_GAP = 5, MOST_TWOS = 8 }; // guesses
enum { MOST_TERMS = MAX_AXES * GAP_COUNT + 1 };

static double twos_in(double number)
{
    int twos = 0;
    while (twos < MOST_TWOS && number != 0 && fmod(number, 2 << twos) == 0)
        twos++;
    return twos;
}

// Each is from 0 to about 1.
static void gaps_between(const Lattice *lattice, uint32_t axis, uint32_t place, uint32_t other,
                         double *gaps)
{
    const double *numbers = lattice->numbers[axis];
    gaps[GAP_AT_ALL] = gaps[GAP_IN_ORDER] = gaps[GAP_IN_TWOS] = place != other;
    if (!numbers || place == other)
        return;
    gaps[GAP_IN_ORDER] = fabs((double)place - other) / (lattice->lengths[axis] - 1);
    gaps[GAP_IN_TWOS] = fabs(twos_in(numbers[place]) - twos_in(numbers[other])) / TWOS_IN_A_GAP;
}

double likeness_on_axis(const Likeness *likeness, uint32_t axis, uint32_t place, uint32_t other)
{
    double gaps[GAP_COUNT];
    double sum = 0;
    gaps_between(likeness->lattice, axis, place, other, gaps);
    for (Gap gap = 0; gap < GAP_COUNT; gap++)
        sum += likeness->weights[axis][gap] * gaps[gap];
    return exp(-sum);
}

// The scores, and the gaps between each pair of their settings, in the order of a lower triangle.
typedef struct {
    const Scored *scored;
    size_t count, terms;
    float *gaps;
} Sample;

static Sample sample_of(const Lattice *lattice, const GArray *scored)
{
    size_t count = scored->len;
    size_t terms = (size_t)lattice->axis_count * GAP_COUNT;
    Sample sample = {(const Scored *)scored->data, count, terms,
                     g_new(float, count *count / 2 * terms + 1)};
    g_autofree uint32_t *places = g_new(uint32_t, count * MAX_AXES);
    float *next = sample.gaps;
    for (size_t i = 0; i < count; i++) {
        lattice_places(lattice, sample.scored[i].setting, places + i * MAX_AXES);
        for (size_t j = 0; j < i; j++)
            for (uint32_t axis = 0; axis < lattice->axis_count; axis++) {
                double gaps[GAP_COUNT];
                gaps_between(lattice, axis, places[i * MAX_AXES + axis],
                             places[j * MAX_AXES + axis], gaps);
                for (Gap gap = 0; gap < GAP_COUNT; gap++)
                    *next++ = (float)gaps[gap];
            }
    }
    return sample;
}

// By Gauss and Jordan. The matrix is positive definite, so it needs no pivoting.
static void invert(double *matrix, size_t count)
{
    for (size_t pivot = 0; pivot < count; pivot++) {
        double *restrict row = matrix + pivot * count;
        double scale = 1 / row[pivot];
        row[pivot] = 1;
        for (size_t j = 0; j < count; j++)
            row[j] *= scale;
        for (size_t i = 0; i < count; i++) {
            if (i == pivot)
                continue;
            double *restrict other = matrix + i * count;
            double factor = other[pivot];
            other[pivot] = 0;
            for (size_t j = 0; j < count; j++)
                other[j] -= factor * row[j];
        }
    }
}

// Sets the slope of the scores' log likelihood in the logarithm of each of `values`, which are the
// weights and then the noise. Gives the variance that fits best with them.
static double find_slopes(const Sample *sample, const double *values, double *slopes)
{
    size_t count = sample->count;
    size_t terms = sample->terms;
    g_autofree double *kernel = g_new(double, count *count);
    const float *gaps = sample->gaps;
    for (size_t i = 0; i < count; i++) {
        kernel[i * count + i] = 1 + values[terms];
        for (size_t j = 0; j < i; j++, gaps += terms) {
            double sum = 0;
            for (size_t term = 0; term < terms; term++)
                sum += values[term] * gaps[term];
            kernel[i * count + j] = kernel[j * count + i] = exp(-sum);
        }
    }
    g_autofree double *inverse = g_memdup2(kernel, count * count * sizeof *kernel);
    g_autofree double *solved = g_new0(double, count);
    double variance = 0;
    invert(inverse, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++)
            solved[i] += inverse[i * count + j] * sample->scored[j].score;
        variance += solved[i] * sample->scored[i].score / (double)count;
    }
    variance = fmax(variance, 1e-9); // where all the scores are equal
    gaps = sample->gaps;
    for (size_t i = 0; i < count; i++) {
        slopes[terms] +=
            values[terms] * (solved[i] * solved[i] / variance - inverse[i * count + i]) / 2;
        for (size_t j = 0; j < i; j++, gaps += terms) {
            double pull =
                (solved[i] * solved[j] / variance - inverse[i * count + j]) * kernel[i * count + j];
            for (size_t term = 0; term < terms; term++)
                slopes[term] -= pull * values[term] * gaps[term];
        }
    }
    return variance;
}

// Each value's logarithm climbs by a stride of its own, which is halved when it turns back.
Likeness likeness_fit(const Lattice *lattice, const GArray *scored)
{
    Sample sample = sample_of(lattice, scored);
    double usual[MOST_TERMS];
    double values[MOST_TERMS];
    double strides[MOST_TERMS] = {0};
    double variance = 1;
    for (size_t term = 0; term <= sample.terms; term++)
        values[term] = usual[term] =
            term < sample.terms ? usual_weights[term % GAP_COUNT] : USUAL_NOISE;
    for (int step = 0; step < STEPS && sample.count > 1; step++) {
        double slopes[MOST_TERMS] = {0};
        variance = find_slopes(&sample, values, slopes);
        for (size_t term = 0; term <= sample.terms; term++) {
            double slope = slopes[term] - log(values[term] / usual[term]) / (SPREAD * SPREAD);
            strides[term] = step == 0                    ? copysign(0.5, slope)
                            : slope * strides[term] >= 0 ? strides[term]
                                                         : -strides[term] / 2;
            values[term] *= exp(strides[term]);
        }
    }
    Likeness likeness = {lattice, .noise = values[sample.terms], .deviation = sqrt(variance)};
    for (size_t term = 0; term < sample.terms; term++)
        likeness.weights[term / GAP_COUNT][term % GAP_COUNT] = values[term];
    g_free(sample.gaps);
    return likeness;
}
