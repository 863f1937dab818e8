#include "measure/altered_inputs.h"

#include <string.h>

#include "measure/callees/callee.h"
#include "measure/numbers.h"
#include "measure/view.h"
#include "record/seed.h"

// Both are guesses.
#define NEAR_ZERO 0.01        // of the largest: an array with such a value may also hold zero
enum { FEWEST_TO_THIN = 64 }; // a shorter array is likely to hold settings

// Shows an array in its declared type. Gives whether it is a float input.
static bool view_floats(View *view, void *const *inputs, uint32_t index)
{
    const Buffer *buffer = &view->shape->buffers[index];
    if (!inputs[index] || !type_is_float(buffer->type))
        return false;
    view_add(view, index, inputs[index], buffer->type);
    return !view_problem(view);
}

// Floats of one sign are in the order of their bits, so a step up is one away from zero.
static bool nudge(void *elements, Numbers parts, uint64_t seed, bool moves_whole)
{
    size_t bytes = gx_type_bytes(parts.type);
    bool moved = false;
#pragma omp parallel for reduction(| : moved) if (parts.count >= PARALLEL_FROM_ELEMENTS)
    for (uint64_t i = 0; i < parts.count; i++) {
        double value = number_at(parts, i).real;
        int step = mix_seed(seed, i) & 1 ? 1 : -1;
        if (!(fabs(value) < 0x1p52) || value == 0 ||
            (value == (double)(int64_t)value && !(moves_whole && step > 0)))
            continue;
        if (bytes == sizeof(uint64_t))
            ((int64_t *)elements)[i] += step;
        else if (bytes == sizeof(uint32_t))
            ((int32_t *)elements)[i] += step;
        else
            ((int16_t *)elements)[i] = (int16_t)(((int16_t *)elements)[i] + step);
        moved = true;
    }
    return moved;
}

const char *altered_inputs_nudge(const Shape *shape, void *const *inputs, uint32_t type,
                                 bool moves_whole, bool *has_moved)
{
    static uint64_t made;
    g_auto(View) view = {shape};
    *has_moved = false;
    if (shape->binding->callee_holds_inputs)
        return callee_of(&shape->binding->inputs, NULL)->nudge_inputs(type, ++made, has_moved);
    for (uint32_t i = 0; i < shape->count; i++) {
        const gx_buffer *declared = &shape->buffers[i].declared;
        if (type_of_parts(declared->type) != type || !view_floats(&view, inputs, i))
            continue;
        Numbers parts = {view.pointers[i], type,
                         declared->count * (type == declared->type ? 1 : 2)};
        *has_moved |= nudge(view.pointers[i], parts, mix_seed(++made, i), moves_whole);
        view_write_back(&view, i);
    }
    return view_problem(&view);
}

// Both ends and the middle are among them, and the last element of a block of any round length.
static bool is_kept(uint64_t index, uint64_t count)
{
    uint64_t from_end = count - index;
    return (index & (index + 1)) == 0 || (from_end & (from_end - 1)) == 0;
}

static void thin(char *elements, Numbers numbers, bool keeps_some)
{
    size_t bytes = gx_type_bytes(numbers.type);
    uint64_t nearest = 0;
    double largest = 0;
    for (uint64_t i = 0; i < numbers.count; i++) {
        double magnitude = magnitude_at(numbers, i);
        nearest = magnitude < magnitude_at(numbers, nearest) ? i : nearest;
        largest = magnitude > largest ? magnitude : largest;
    }
    uint64_t background[2] = {0};
    if (magnitude_at(numbers, nearest) > NEAR_ZERO * largest)
        memcpy(background, elements + nearest * bytes, bytes);
    for (uint64_t i = 0; i < numbers.count; i++)
        if (!keeps_some || !is_kept(i, numbers.count))
            memcpy(elements + i * bytes, background, bytes);
}

const char *altered_inputs_thin(const Shape *shape, void *const *inputs, bool keeps_some)
{
    g_auto(View) view = {shape};
    for (uint32_t i = 0; i < shape->count; i++) {
        const gx_buffer *declared = &shape->buffers[i].declared;
        if (declared->count < FEWEST_TO_THIN || !view_floats(&view, inputs, i))
            continue;
        thin(view.pointers[i], (Numbers){view.pointers[i], declared->type, declared->count},
             keeps_some);
        view_write_back(&view, i);
    }
    return view_problem(&view);
}
