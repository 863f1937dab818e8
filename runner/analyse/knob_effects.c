#include "analyse/knob_effects.h"

#include <math.h>
#include <string.h>

#include "analyse/estimate.h"
#include "base/statistics.h"

// A knob's effect is clear if each of its terms explains this many times the variance that is left,
// and it is of use if it passes this factor. Guesses.
#define CLEAR_RATIO 8.0
#define LEAST_FACTOR 1.05
enum { PASSES = 200, LEAST_DEGREES = 8 }; // guesses

typedef struct {
    Setting setting;
    guint value_count;
    guint *value_of; // for each try
    double *terms;   // for each value
} Knob;

static void knob_clear(Knob *knob)
{
    g_free(knob->value_of);
    g_free(knob->terms);
}

static GArray *knobs_among(const Run *run, const GArray *timed)
{
    GArray *knobs = g_array_new(FALSE, FALSE, sizeof(Knob));
    g_array_set_clear_func(knobs, (GDestroyNotify)knob_clear);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        g_autoptr(GPtrArray) values = g_ptr_array_new();
        Knob knob = {setting, 0, g_new(guint, timed->len + 1), g_new0(double, timed->len + 1)};
        for (guint i = 0; i < timed->len; i++) {
            const char *value =
                setting_value(run_case(run, g_array_index(timed, size_t, i)), setting);
            knob.value_of[i] = values->len;
            if (!g_ptr_array_find(values, value, &knob.value_of[i]))
                g_ptr_array_add(values, (char *)value);
        }
        knob.value_count = values->len;
        if (values->len > 1)
            g_array_append_val(knobs, knob);
        else
            knob_clear(&knob);
    }
    return knobs;
}

// Moves into the knob's terms what they can explain of the residues.
static void fit_knob(Knob *knob, double *residues, guint count)
{
    g_autofree double *sums = g_new0(double, knob->value_count);
    g_autofree guint *counts = g_new0(guint, knob->value_count);
    for (guint i = 0; i < count; i++) {
        sums[knob->value_of[i]] += residues[i];
        counts[knob->value_of[i]]++;
    }
    for (guint value = 0; value < knob->value_count; value++)
        knob->terms[value] += sums[value] /= counts[value];
    for (guint i = 0; i < count; i++)
        residues[i] -= sums[knob->value_of[i]];
}

// Least squares, by fitting each knob but `omitted` in turn. Gives the sum of the squared residues.
static double fit(GArray *knobs, const GArray *logs, guint omitted)
{
    g_autofree double *residues = g_memdup2(logs->data, logs->len * sizeof(double));
    double mean = estimate_of(residues, logs->len).mean;
    double squares = 0;
    for (guint i = 0; i < logs->len; i++)
        residues[i] -= mean;
    for (guint pass = 0; pass < PASSES; pass++)
        for (guint i = 0; i < knobs->len; i++) {
            Knob *knob = &g_array_index(knobs, Knob, i);
            if (pass == 0)
                memset(knob->terms, 0, knob->value_count * sizeof *knob->terms);
            if (i != omitted)
                fit_knob(knob, residues, logs->len);
        }
    for (guint i = 0; i < logs->len; i++)
        squares += residues[i] * residues[i];
    return squares;
}

static double factor_of(const Knob *knob)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (guint value = 0; value < knob->value_count; value++) {
        least = fmin(least, knob->terms[value]);
        most = fmax(most, knob->terms[value]);
    }
    return exp(most - least);
}

static int compare_effects(const void *a, const void *b)
{
    return compare_doubles(b, a);
}

GArray *knob_effects(const Run *run, const Search *search)
{
    GArray *effects = g_array_new(FALSE, FALSE, sizeof(KnobEffect));
    g_autoptr(GArray) timed = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GArray) logs = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < search->tries->len; i++) {
        size_t index = search_try(search, i);
        double log_s = log(try_time_s(run, index));
        if (isfinite(log_s)) {
            g_array_append_val(timed, index);
            g_array_append_val(logs, log_s);
        }
    }
    g_autoptr(GArray) knobs = knobs_among(run, timed);
    double degrees = (double)timed->len - 1;
    for (guint i = 0; i < knobs->len; i++)
        degrees -= g_array_index(knobs, Knob, i).value_count - 1;
    for (guint i = 0; i < knobs->len && degrees >= LEAST_DEGREES; i++) {
        const Knob *knob = &g_array_index(knobs, Knob, i);
        double without = fit(knobs, logs, i);
        double with = fit(knobs, logs, knobs->len);
        bool is_clear = (without - with) / (knob->value_count - 1) > CLEAR_RATIO * with / degrees &&
                        factor_of(knob) > LEAST_FACTOR;
        g_array_append_val(effects, ((KnobEffect){factor_of(knob), knob->setting, is_clear}));
    }
    g_array_sort(effects, compare_effects);
    return effects;
}
