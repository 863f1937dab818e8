// How far the reference's outputs move when its inputs do.
#include <float.h>
#include <string.h>

#include "measure/altered_inputs.h"
#include "measure/leeway.h"
#include "measure/questions/questions.h"
#include "measure/scale.h"

// All of these are guesses.
#define ILL_CONDITIONED 2 // a sensitivity over the size, from which one nudge is not enough
#define SWAMPED 1e-2      // of the size: a nudge that does more may only have met another setup
#define FAINT_SPREAD 30   // times the allowed error
#define TELLING 10        // times that too
enum { SAMPLE_ELEMENTS = 1 << 13, NUDGES = 3 };
enum { JUMPS_ONE_IN = 32 }; // elements may have crossed a threshold, which is no rounding

static Numbers sample_numbers(const GArray *sample)
{
    return (Numbers){sample->data, GX_C128, sample->len};
}

static double size_of(Numbers numbers)
{
    g_autoptr(GArray) sample = numbers_sample(numbers, SAMPLE_ELEMENTS);
    Numbers values = sample_numbers(sample);
    return scale_root_mean_square(values, scale_sentinel(values, values));
}

// A GArray of Number, with zero where either is not finite.
static GArray *sample_changes(const Outputs *outputs)
{
    GArray *changes = numbers_sample(outputs_numbers(outputs, outputs->got), SAMPLE_ELEMENTS);
    g_autoptr(GArray) before =
        numbers_sample(outputs_numbers(outputs, outputs->want), SAMPLE_ELEMENTS);
    for (guint i = 0; i < changes->len; i++) {
        Number *change = &g_array_index(changes, Number, i);
        *change = (Number){change->real - sample_at(before, i).real,
                           change->imaginary - sample_at(before, i).imaginary};
        *change = isfinite(number_magnitude(*change)) ? *change : (Number){0};
    }
    return changes;
}

// In running sums neighbours share all their terms but one, so they change almost alike.
static double shared_terms(const GArray *changes, double spread)
{
    double steps = 0;
    for (guint i = 0; i + 1 < changes->len; i += 2)
        steps += pow(number_distance(sample_at(changes, i), sample_at(changes, i + 1)) / spread, 2);
    return steps > 0 ? changes->len / 2.0 / steps : 0;
}

static void note_spread(Harness *harness, const Answer *first, const Answer *other)
{
    const Shape *shape = &harness->data->shape;
    if (memcmp(first->memory, other->memory, sizeof(uint64_t)) == 0) // the digests of the inputs
        return;
    harness->traits.has_spread = true;
    for (uint32_t i = 0; i < shape->count; i++) {
        OutputTraits *traits = &harness->traits.outputs[i];
        Outputs outputs = answer_outputs(other, first, i);
        g_autoptr(GArray) changes = sample_changes(&outputs);
        double spread = scale_root_mean_square(sample_numbers(changes), INFINITY);
        traits->terms = fmax(
            traits->terms, fmin(shared_terms(changes, spread), (double)shape_largest_input(shape)));
        // A sample can miss all the elements of a sparse output.
        if (spread == 0 && changes->len < outputs.count && elements_compare(&outputs).wrong > 0)
            spread = DBL_MAX;
        traits->spread = fmax(traits->spread, spread);
    }
}

static int by_magnitude(const void *a, const void *b)
{
    double first = number_magnitude(*(const Number *)a);
    double second = number_magnitude(*(const Number *)b);
    return (first > second) - (first < second);
}

static double usual_change(const Outputs *outputs)
{
    g_autoptr(GArray) changes = sample_changes(outputs);
    g_array_sort(changes, by_magnitude);
    g_array_set_size(changes, changes->len - changes->len / JUMPS_ONE_IN);
    return scale_root_mean_square(sample_numbers(changes), INFINITY);
}

static void note_nudge(Traits *traits, Draw draw, const Answer *answer, const Answer *nudged,
                       double epsilon, bool moved_whole)
{
    for (uint32_t i = 0; i < traits->buffer_count; i++) {
        OutputTraits *output = &traits->outputs[i];
        Outputs outputs = answer_outputs(nudged, answer, i);
        if (!type_is_float(outputs.buffer->type) || outputs.buffer->any_order ||
            answer_numbers(nudged, i).count != answer_numbers(answer, i).count)
            continue;
        double change = usual_change(&outputs);
        double size = size_of(answer_numbers(answer, i));
        double sensitivity = change / fmax(epsilon, type_epsilon(outputs.buffer->type)) - size;
        bool is_swamped = change > fmax(SWAMPED, 8 * epsilon) * size;
        traits->is_in_doubt |= is_swamped && traits->looks == 1 && draw == DRAW_FIRST;
        if (!(is_swamped && moved_whole)) // they were labels after all
            output->sensitivity[draw] = fmin(fmax(output->sensitivity[draw], sensitivity), DBL_MAX);
    }
}

static bool is_ill_conditioned(const Traits *traits)
{
    for (const OutputTraits *output = traits->outputs;
         output < traits->outputs + traits->buffer_count; output++)
        if (output->sensitivity[DRAW_FIRST] > ILL_CONDITIONED * fmax(output->size, output->spread))
            return true;
    return false;
}

// In an ill-conditioned problem one direction has nearly all of the error, and a nudge can miss it
// by chance. Its other draws may be worse than the first, so they are nudged too. The few terms of
// the telling inputs may cancel in any problem.
static const char *nudge_type(Harness *harness, Draw draw, const Answer *answer, uint32_t type,
                              bool moves_whole, bool *has_asked)
{
    Traits *traits = &harness->traits;
    uint32_t set = draw == DRAW_SECOND_SET;
    const Shape *shape = &harness->data->shape;
    void *inputs[MAX_BUFFERS];
    g_auto(Answer) nudged = {0};
    data_point_at_source(harness->data, set, inputs);
    for (int made = 0; made < NUDGES; made++) {
        bool has_moved = false;
        if (!(made == 0 && draw == DRAW_FIRST) && draw != DRAW_TELLING &&
            !is_ill_conditioned(traits))
            break;
        harness_use_team_for(harness, shape->source_bytes);
        const char *problem = altered_inputs_nudge(shape, inputs, type, moves_whole, &has_moved);
        if (problem || !has_moved || (problem = answer_ask(&nudged, harness, set, false)))
            return problem;
        note_nudge(traits, draw, answer, &nudged, type_epsilon(type), moves_whole);
        *has_asked = true;
    }
    return NULL;
}

// The finest type goes first, since a coarser one's steps would hide what it does. Whole numbers
// move only if there are no other values.
static const char *ask_rounding(Harness *harness, Draw draw, const Answer *answer)
{
    static const uint32_t types[] = {GX_F64, GX_F32, GX_F16, GX_BF16};
    const char *problem = NULL;
    bool has_asked = false;
    for (int moves_whole = 0; moves_whole <= 1 && !has_asked; moves_whole++)
        for (size_t i = 0; i < G_N_ELEMENTS(types) && !problem; i++)
            problem = nudge_type(harness, draw, answer, types[i], moves_whole, &has_asked);
    return problem;
}

static bool may_be_told(const Harness *harness)
{
    const Shape *shape = &harness->data->shape;
    bool has_floats = false;
    for (const Buffer *buffer = shape->buffers; buffer < shape->buffers + shape->count; buffer++) {
        has_floats |= buffer_is_input(buffer) && type_is_float(buffer->type);
        if (buffer_is_compared(buffer) &&
            !elements_have_default_tolerance(&(Outputs){&buffer->declared}))
            return false;
    }
    return has_floats && harness->task->reference.asking == ASKS_ON_ALTERED_INPUTS &&
           !is_ill_conditioned(&harness->traits);
}

// Very long calls are worth more of them only where the check would otherwise be weak.
static bool is_faint(const Shape *shape, const Traits *traits)
{
    bool is_quick = traits->call_s < VERY_LONG_CALL_S;
    return leeway_spread(shape, traits, 0, (uint8_t[MAX_BUFFERS]){0}, is_quick) <=
           (is_quick ? FAINT_SPREAD : WEAK_SPREAD);
}

const char *questions_ask_of_draw(Harness *harness, Draw draw, const Answer *first,
                                  const Answer *answer)
{
    const Shape *shape = &harness->data->shape;
    Traits *traits = &harness->traits;
    const char *problem = NULL;
    traits->draws_asked = draw + 1;
    traits->buffer_count = shape->count;
    for (uint32_t i = 0; i < shape->count; i++) {
        OutputTraits *output = &traits->outputs[i];
        if (draw == DRAW_FIRST && buffer_is_compared(&shape->buffers[i]))
            *output = (OutputTraits){size_of(answer_numbers(first, i)), answer_terms(first, i)};
        output->sensitivity[draw] = output->sensitivity[DRAW_FIRST];
    }
    if (traits->calls == CALLS_REPEAT)
        note_spread(harness, first, answer);
    if (harness->task->reference.asking == ASKS_ON_ALTERED_INPUTS && !traits->is_put_off &&
        (traits->calls == CALLS_REPEAT || traits->calls == CALLS_GO_ON_FROM_SETUP))
        problem = ask_rounding(harness, draw, answer);
    traits->is_faint = may_be_told(harness) && is_faint(shape, traits);
    return problem;
}

static bool is_finite(Numbers numbers)
{
    for (uint64_t i = 0; type_is_float(numbers.type) && i < numbers.count; i++)
        if (!isfinite(magnitude_at(numbers, i)))
            return false;
    return true;
}

// The cleared elements give equal terms, whose rounding errors do not cancel. So their part of the
// output may be off by half a rounding for each term, in a sum that is at least of f32.
const char *questions_ask_if_telling(Harness *harness, const Answer *answer)
{
    Traits *traits = &harness->traits;
    g_auto(Answer) cleared = {0};
    traits->draws_asked = DRAW_COUNT;
    for (uint32_t i = 0; i < traits->buffer_count; i++)
        if (!is_finite(answer_numbers(answer, i)))
            return NULL;
    const char *problem = ask_rounding(harness, DRAW_TELLING, answer);
    if (problem || (problem = data_thin(harness->data, false)) ||
        (problem = answer_ask(&cleared, harness, 0, false)))
        return problem;
    for (uint32_t i = 0; i < traits->buffer_count; i++) {
        OutputTraits *output = &traits->outputs[i];
        Outputs outputs = answer_outputs(&cleared, answer, i);
        double usual = elements_usual_tolerance(outputs.buffer->type);
        double rounding = output->terms * fmin(type_epsilon(outputs.buffer->type), FLT_EPSILON) / 2;
        output->sensitivity[DRAW_TELLING] +=
            fmin(rounding / usual * size_of(answer_numbers(&cleared, i)), DBL_MAX);
        outputs.leeway = leeway_for_lost_terms(leeway_of(outputs.buffer, output, DRAW_TELLING),
                                               outputs.buffer->type);
        outputs.leeway.tolerance *= TELLING;
        traits->has_telling_inputs |= elements_compare(&outputs).wrong > 0;
    }
    return NULL;
}
