#include "runtime/python/buffers.h"

#include <inttypes.h>

#include "base/text.h"
#include "base/units.h"
#include "record/seed.h"

// The seeds of the inputs whose outputs are compared, starting with that of the first set.
static json_t *checked_seeds(const Spec *spec, const Point *point)
{
    uint64_t seed = seed_of_point(spec->method.seed, point->size);
    const uint64_t seeds[] = {seed_of_set(seed, 0, 0), seed_of_set(seed, 0, 1),
                              seed_of_set(seed, 1, 0)};
    json_t *texts = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++)
        json_array_append_new(texts, json_string(text_format("%" PRIu64, seeds[i])));
    return texts;
}

static json_t *history_of(const Python *python, const Point *point)
{
    Point sizeless = *point;
    sizeless.size = 0;
    const char *key = point_problem_key(&sizeless);
    if (!json_object_get(python->history, key))
        json_object_set_new(python->history, key, json_array());
    return json_object_get(python->history, key);
}

static json_t *resident_names(const Node *resident)
{
    json_t *names = json_array();
    for (size_t i = 0; resident && i < node_item_count(resident); i++)
        json_array_append_new(names, json_string(node_item(resident, i)->text));
    return names;
}

static json_t *question_for(const Python *python, const VariantUse *use, Problems *problems)
{
    const Spec *spec = python->spec;
    const Declared *declared = &spec->declared;
    VariantUse inputs = {spec->helpers[PURPOSE_INPUTS], use->point, use->values};
    json_t *question = json_pack(
        "{so? so? so so so sO sI si si sI sf so sb sb sb}", "inputs",
        inputs.variant ? python_describe(python, inputs.variant) : NULL, "inputs_values",
        inputs.variant ? python_values(python, &inputs, problems) : NULL, "giver",
        python_describe(python, use->variant), "giver_values", python_values(python, use, problems),
        "seeds", checked_seeds(spec, use->point), "history", history_of(python, use->point), "size",
        (json_int_t)use->point->size, "threads", (int)python->cpu.cores, "ordinal",
        spec->gpu_ordinal, "available_bytes", (json_int_t)python->cpu.available_bytes, "timeout_s",
        spec->method.timeout_s, "resident", resident_names(declared->resident), "any_order",
        declared->preset.any_order != 0, "has_check", spec->helpers[PURPOSE_CHECK] != NULL,
        "is_unchecked", declared->preset.unchecked != 0);
    return json_pack("{so}", "arrays", question);
}

// Finding the buffers may compile the function, which the rounds then find in a cache.
static double probe_limit_s(const Python *python, const VariantUse *use)
{
    if (use->patience_s == 0)
        return worker_reference_limit_s(python->spec->method.timeout_s);
    const json_t *history = history_of(python, use->point);
    double taken_s = 0;
    for (size_t i = 0; i < json_array_size(history); i++) {
        const json_t *answer = json_array_get(history, i);
        if ((uint64_t)json_integer_value(json_object_get(answer, "size")) / 2 <= use->point->size)
            taken_s += json_number_value(json_object_get(answer, "seconds"));
    }
    return use->patience_s + 3 * taken_s; // for its three seeds
}

// A function that fails here will fail again when it is measured, and be recorded then.
static json_t *ask_probe_process(Python *python, const VariantUse *use, Problems *problems,
                                 GError **error)
{
    double limit_s = probe_limit_s(python, use);
    g_autoptr(json_t) question = question_for(python, use, problems);
    json_object_set_new(question, "silent", json_boolean(use->patience_s > 0));
    ChildReply reply = {0};
    const char *doing = text_format("finding the arrays at %s", label_count(use->point->size).text);
    if (!interpreter_ask(&python->interpreter, question, limit_s, doing, &reply, error))
        return NULL;
    if (reply.outcome == CHILD_HUNG)
        return json_pack("{ss sI sf sb}", "skip",
                         text_format("its inputs and outputs were not made within %s",
                                     label_seconds(limit_s).text),
                         "size", (json_int_t)use->point->size, "seconds", limit_s, "was_stopped",
                         use->patience_s > 0);
    return reply.answer ? reply.answer : json_object();
}

static BoundBuffer buffer_from_json(const json_t *found, const gx_buffer *preset)
{
    const json_t *shape = json_object_get(found, "shape");
    BoundBuffer bound = {*preset, FILL_CONSTANT};
    gx_buffer *buffer = &bound.declared;
    buffer->name = text_keep(json_string_value(json_object_get(found, "name")));
    buffer->type =
        (uint32_t)name_index(type_names, json_string_value(json_object_get(found, "type")));
    buffer->role = !json_is_true(json_object_get(found, "is_output")) ? GX_IN
                   : json_is_true(json_object_get(found, "is_input")) ? GX_INOUT
                                                                      : GX_OUT;
    buffer->resident = json_is_true(json_object_get(found, "is_resident"));
    bound.pieces = (uint32_t)json_integer_value(json_object_get(found, "pieces"));
    buffer->any_order = json_is_true(json_object_get(found, "any_order"));
    buffer->length_from = text_keep(json_string_value(json_object_get(found, "length")));
    buffer->rank = MIN(json_array_size(shape), GX_MAX_RANK);
    buffer->count = 1;
    for (size_t axis = 0; axis < buffer->rank; axis++)
        buffer->count *= buffer->shape[axis] =
            (uint64_t)json_integer_value(json_array_get(shape, axis));
    return bound;
}

bool python_find_buffers(void *state, const VariantUse *use, Binding *binding, Skip *skip,
                         Problems *problems, GError **error)
{
    Python *python = state;
    const OwnVariant *inputs = python->spec->helpers[PURPOSE_INPUTS];
    const char *key = point_problem_key(use->point);
    if (!json_object_get(python->found, key) && python->inspection && use->variant &&
        !(inputs && python_missing(python, inputs)) && !python_missing(python, use->variant)) {
        json_t *answer = ask_probe_process(python, use, problems, error);
        if (!answer)
            return false;
        json_object_set_new(python->found, key, answer);
        json_array_append(history_of(python, use->point), answer);
    }
    const json_t *found = json_object_get(python->found, key);
    const json_t *buffers = json_object_get(found, "buffers");
    const char *mistake = json_string_value(json_object_get(found, "mistake"));
    const OwnVariant *blamed = inputs ? inputs : use->variant;
    if (mistake && blamed)
        problem_at(problems, blamed->node->origin, "%s", mistake);
    bool has_output = false;
    for (size_t i = 0; i < MIN(json_array_size(buffers), MAX_BUFFERS - 1); i++) {
        binding->buffers[i] =
            buffer_from_json(json_array_get(buffers, i), &python->spec->declared.preset);
        has_output |= role_is_output(binding->buffers[binding->buffer_count++].declared.role);
    }
    // A function that failed shows no output. It gets one, or a later success would go unchecked.
    if (!has_output && !json_is_true(json_object_get(found, "has_run")))
        binding->buffers[binding->buffer_count++] =
            (BoundBuffer){{"result", GX_F64, GX_OUT}, FILL_CONSTANT};
    SkipCause cause =
        json_is_true(json_object_get(found, "was_stopped")) ? SKIP_OTHER : SKIP_DECLINED;
    skip_for(skip, json_is_true(json_object_get(found, "lacks_memory")) ? SKIP_MEMORY : cause,
             text_keep(json_string_value(json_object_get(found, "skip"))));
    return true;
}

json_t *python_found(const Python *python, const Point *point, const char *member)
{
    return json_object_get(json_object_get(python->found, point_problem_key(point)), member);
}
