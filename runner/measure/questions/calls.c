// What the reference's calls give, one after another on the same inputs.
#include "base/clock.h"
#include "measure/blame.h"
#include "measure/leeway.h"
#include "measure/order.h"
#include "measure/questions/questions.h"

// All of these are guesses.
#define WOBBLE 10 // times the tolerance: as far as the order of atomic additions may move an output
#define FLAKY_SHARE (1.0 / 3) // of calls as the first: then the others are faults, and not draws
#define LEAST_WOBBLE_RATIO 1.2
enum { SERIES_CALLS = 32, LONG_SERIES_CALLS = 3, SERIES_ELEMENTS = 256, LEAST_STEPS = 16 };

static const char *differ_in_order(const Outputs *outputs, G_GNUC_UNUSED void *unused)
{
    return elements_compare(outputs).wrong > 0 ? "they differ" : NULL;
}

// Within `factor` times the default tolerance. A tight explicit one must not make rounding pass for
// chance, and nor may the sensitivity count, which chance would have swollen.
static bool are_alike(const Harness *harness, const Answer *got, const Answer *want, double factor)
{
    for (uint32_t i = 0; i < harness->data->shape.count; i++) {
        Outputs outputs = answer_outputs(got, want, i);
        gx_buffer plain = *outputs.buffer;
        plain.tolerance = plain.abs_tol = plain.rel_tol = 0;
        OutputTraits traits = {.terms = answer_terms(want, i),
                               .spread = harness->traits.outputs[i].spread};
        outputs.buffer = &plain;
        outputs.leeway = leeway_of(&plain, &traits, DRAW_FIRST);
        outputs.leeway.tolerance =
            factor * fmax(outputs.leeway.tolerance, elements_usual_tolerance(plain.type));
        if (answer_numbers(got, i).count != answer_numbers(want, i).count ||
            (outputs.count > 0 && order_compare(&outputs, differ_in_order, NULL)))
            return false;
    }
    return true;
}

static bool leaves_unwritten(const Answer *later, const Answer *first)
{
    for (uint32_t i = 0; i < first->data->shape.count; i++) {
        Outputs outputs = answer_outputs(later, first, i);
        if (blame_poison(&outputs, REFERENCE_POISON))
            return true;
    }
    return false;
}

// Sums over a series of values of one element.
typedef struct {
    double first, latest;
    double sum, squares; // of their distances from the first
    double steps;        // the squares of those between neighbours
} Element;

typedef struct {
    GArray *elements; // of Element
    uint32_t calls, alike;
    bool only_wobbles;
} Series;

static void series_clear(Series *series)
{
    g_array_unref(series->elements);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, series_clear)

// All of each buffer, whatever its length, so that every call gives the same elements.
static void series_add(Series *series, const Answer *answer)
{
    const Shape *shape = &answer->data->shape;
    guint place = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        Numbers numbers = answer_numbers(answer, i);
        numbers.count =
            buffer_is_compared(&shape->buffers[i]) ? shape->buffers[i].declared.count : 0;
        g_autoptr(GArray) sample = numbers_sample(numbers, SERIES_ELEMENTS);
        for (guint j = 0; j < sample->len; j++) {
            double value = sample_at(sample, j).real;
            if (series->calls == 0)
                g_array_append_vals(series->elements, &(Element){value, value}, 1);
            Element *element = &g_array_index(series->elements, Element, place++);
            element->sum += value - element->first;
            element->squares += pow(value - element->first, 2);
            element->steps += pow(value - element->latest, 2);
            element->latest = value;
        }
    }
    series->calls++;
}

// Von Neumann's ratio, as the mean over the elements that move. It is 2 for independent draws, and
// far less for a state, whose next value is near its last. `steps` gets how many went into it.
static double series_ratio(const Series *series, double *steps)
{
    double total = 0;
    double moving = 0;
    for (guint i = 0; i < series->elements->len; i++) {
        const Element *element = &g_array_index(series->elements, Element, i);
        double ratio = element->steps / (element->squares - pow(element->sum, 2) / series->calls);
        total += isfinite(ratio) ? ratio : 0;
        moving += isfinite(ratio);
    }
    *steps = moving * (series->calls - 1);
    return total / moving;
}

// The ratio's standard error is 2 over the root of the steps. The band is three of those, within
// guessed limits.
static bool series_is_of_draws(const Series *series)
{
    double steps = 0;
    double ratio = series_ratio(series, &steps);
    return steps >= LEAST_STEPS && fabs(ratio - 2) < CLAMP(6 / sqrt(steps), 0.25, 0.9);
}

// The latest call has differed from the first. Unless that came just before it, the gap between
// them is no step of the series.
static const char *series_take(Series *series, ReferenceCalls *calls, const Answer *first,
                               bool is_at_once)
{
    Answer latest = {first->data, calls->memory};
    uint32_t count =
        calls->harness->traits.call_s >= LONG_CALL_S ? LONG_SERIES_CALLS : SERIES_CALLS;
    const char *problem = NULL;
    if (is_at_once)
        series_add(series, first);
    while (!problem) {
        series_add(series, &latest);
        series->alike += are_alike(calls->harness, &latest, first, 1);
        series->only_wobbles &= are_alike(calls->harness, &latest, first, WOBBLE);
        if (series->calls == count)
            break;
        problem = reference_call(calls);
    }
    return problem;
}

static const char *ask_on_one_thread(Harness *harness)
{
    g_auto(Answer) first = {0};
    g_auto(Answer) second = {0};
    g_auto(ReferenceCalls) calls = {0};
    harness->traits.races = true;
    const char *problem = answer_begin(&first, harness->data);
    if (problem || (problem = answer_ask_first(&second, &calls, harness, 0, false)))
        return problem;
    answer_copy(&first, &second);
    problem = reference_call(&calls);
    harness->traits.races = are_alike(harness, &second, &first, 1);
    return problem;
}

// If no setup takes the calls back to the first, a fresh process may, unless they are random.
static const char *ask_after_setup(Harness *harness, bool has_setup, const Answer *first)
{
    g_auto(Answer) answer = {0};
    const char *problem = has_setup ? answer_ask(&answer, harness, 0, true) : NULL;
    bool goes_back = has_setup && !problem && are_alike(harness, &answer, first, WOBBLE);
    harness->traits.calls = goes_back ? CALLS_GO_ON_FROM_SETUP : CALLS_GO_ON_IN_PROCESS;
    harness->traits.is_in_doubt = !goes_back && harness->traits.looks == 1;
    return problem;
}

// A reference that is merely faulty is left as one that repeats, so that its variants are blamed.
static const char *explain_difference(ReferenceCalls *calls, const Answer *first, bool is_at_once)
{
    Harness *harness = calls->harness;
    bool may_race = is_at_once && reference_calls_have_team(calls);
    bool has_setup = calls->variant && calls->variant->setup;
    g_auto(Series) series = {g_array_new(FALSE, FALSE, sizeof(Element)), .only_wobbles = true};
    if (leaves_unwritten(&(Answer){first->data, calls->memory}, first))
        return NULL;
    const char *problem = series_take(&series, calls, first, is_at_once);
    if (problem ||
        (series.only_wobbles && series_ratio(&series, &(double){0}) > LEAST_WOBBLE_RATIO))
        return problem;
    reference_calls_clear(calls);
    if (may_race && ((problem = ask_on_one_thread(harness)) || harness->traits.races))
        return problem;
    if (series.alike >= FLAKY_SHARE * (series.calls - 1))
        return NULL;
    if (!series_is_of_draws(&series))
        return ask_after_setup(harness, has_setup, first);
    harness->traits.calls = CALLS_RANDOM;
    return NULL;
}

// A state may take many calls to show.
static const char *call_until_it_differs(ReferenceCalls *calls, const Answer *first)
{
    const ReferenceJob *job = &calls->harness->task->reference;
    double end_s = clock_now_s() + job->more_s;
    calls->phase = PHASE_QUESTION;
    for (uint64_t made = 1;; made++) {
        const char *problem = reference_call(calls);
        if (problem)
            return problem;
        if (!are_alike(calls->harness, &(Answer){first->data, calls->memory}, first, 1))
            return explain_difference(calls, first, made == 1);
        if (made >= job->more_calls || clock_now_s() >= end_s)
            return NULL;
    }
}

const char *questions_ask_again(ReferenceCalls *calls)
{
    Answer in_place = {calls->harness->data, calls->memory};
    g_auto(Answer) first = {0};
    const char *problem = answer_begin(&first, in_place.data);
    if (problem)
        return problem;
    calls->harness->traits.looks++;
    answer_copy(&first, &in_place);
    problem = call_until_it_differs(calls, &first);
    answer_copy(&in_place, &first);
    return problem;
}

const char *questions_look_afresh(Harness *harness, const Answer *earlier)
{
    Traits *traits = &harness->traits;
    g_auto(Answer) answer = {0};
    g_auto(ReferenceCalls) calls = {0};
    traits->looks++;
    const char *problem = answer_ask_first(&answer, &calls, harness, 0, true);
    if (problem)
        return problem;
    if (!are_alike(harness, &answer, earlier, WOBBLE) && !traits->races)
        traits->calls = CALLS_RANDOM;
    return traits->calls == CALLS_REPEAT ? call_until_it_differs(&calls, earlier) : NULL;
}
