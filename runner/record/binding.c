#include "record/binding.h"

const char *const fill_names[] = {"uniform", "normal", "iota", NULL};

uint64_t buffer_row_length(const gx_buffer *buffer)
{
    uint64_t length = 1;
    for (uint64_t axis = 1; axis < buffer->rank; axis++)
        length *= buffer->shape[axis];
    return length;
}

bool binding_buffer_can_vary(const Binding *binding, uint32_t index)
{
    const BoundBuffer *buffer = &binding->buffers[index];
    bool is_random =
        (buffer->fill == FILL_UNIFORM || buffer->fill == FILL_NORMAL) && buffer->min != buffer->max;
    return role_is_input(buffer->declared.role) && buffer->declared.count > 0 &&
           (is_random || binding->has_inputs_function);
}

bool binding_can_vary(const Binding *binding)
{
    for (uint32_t i = 0; i < binding->buffer_count; i++)
        if (binding_buffer_can_vary(binding, i))
            return true;
    return binding->held_inputs_vary;
}

static const Field buffer_fields[] = {
    FIELD(BoundBuffer, declared.name, FIELD_TEXT),
    FIELD(BoundBuffer, declared.type, FIELD_U32),
    FIELD(BoundBuffer, declared.role, FIELD_U32),
    FIELD(BoundBuffer, declared.count, FIELD_U64),
    FIELD(BoundBuffer, declared.tolerance, FIELD_REAL),
    FIELD(BoundBuffer, declared.abs_tol, FIELD_REAL),
    FIELD(BoundBuffer, declared.rel_tol, FIELD_REAL),
    FIELD(BoundBuffer, declared.resident, FIELD_U64),
    FIELD(BoundBuffer, declared.length_from, FIELD_TEXT),
    FIELD(BoundBuffer, declared.rank, FIELD_U64),
    FIELD(BoundBuffer, declared.shape[0], FIELD_U64),
    FIELD(BoundBuffer, declared.shape[1], FIELD_U64),
    FIELD(BoundBuffer, declared.shape[2], FIELD_U64),
    FIELD(BoundBuffer, declared.shape[3], FIELD_U64),
    FIELD(BoundBuffer, declared.shape[4], FIELD_U64),
    FIELD(BoundBuffer, declared.shape[5], FIELD_U64),
    FIELD(BoundBuffer, declared.any_order, FIELD_U64),
    FIELD(BoundBuffer, declared.unchecked, FIELD_U64),
    FIELD(BoundBuffer, fill, FIELD_U32),
    FIELD(BoundBuffer, min, FIELD_REAL),
    FIELD(BoundBuffer, max, FIELD_REAL),
    FIELD(BoundBuffer, file.path, FIELD_TEXT),
    FIELD(BoundBuffer, file.offset, FIELD_U64),
    FIELD(BoundBuffer, file.count, FIELD_U64),
    FIELD(BoundBuffer, file.needs_reordering, FIELD_U32),
    FIELD(BoundBuffer, expected.path, FIELD_TEXT),
    FIELD(BoundBuffer, expected.offset, FIELD_U64),
    FIELD(BoundBuffer, expected.count, FIELD_U64),
    FIELD(BoundBuffer, expected.needs_reordering, FIELD_U32),
    FIELD(BoundBuffer, is_result, FIELD_U32),
    FIELD(BoundBuffer, pieces, FIELD_U32),
    {0},
};

static const Field call_fields[] = {
    FIELD(BoundCall, callee, FIELD_U32),         FIELD(BoundCall, module, FIELD_TEXT),
    FIELD(BoundCall, name, FIELD_TEXT),          FIELD(BoundCall, block[0], FIELD_U32),
    FIELD(BoundCall, block[1], FIELD_U32),       FIELD(BoundCall, block[2], FIELD_U32),
    FIELD(BoundCall, grid[0], FIELD_U32),        FIELD(BoundCall, grid[1], FIELD_U32),
    FIELD(BoundCall, grid[2], FIELD_U32),        FIELD(BoundCall, shared_bytes, FIELD_U64),
    FIELD(BoundCall, widens, FIELD_U32),         FIELD(BoundCall, values, FIELD_TEXT),
    FIELD(BoundCall, moves_own_data, FIELD_U32), {0},
};

static const Field binding_fields[] = {
    FIELD(Binding, is_declared, FIELD_U32),
    FIELD(Binding, has_reference, FIELD_U32),
    FIELD(Binding, has_inputs_function, FIELD_U32),
    FIELD(Binding, callee_holds_inputs, FIELD_U32),
    FIELD(Binding, held_inputs_vary, FIELD_U32),
    FIELD(Binding, largest_held_input, FIELD_U64),
    FIELD(Binding, items, FIELD_REAL),
    FIELD(Binding, bytes, FIELD_REAL),
    FIELD(Binding, flops, FIELD_REAL),
    {0},
};

static const Binding empty; // what the reader starts from

// A value travels as its bits, whichever kind it is.
json_t *bound_call_to_json(const BoundCall *call)
{
    json_t *object = fields_changes_to_json(call_fields, call, &empty.call);
    json_t *args = json_array();
    for (size_t i = 0; call->name && i < MAX_ARGS; i++)
        json_array_append_new(args, json_integer(call->args[i].i));
    json_object_set_new(object, "args", args);
    return object;
}

static void call_from_json(const json_t *object, BoundCall *call)
{
    fields_from_json(call_fields, object, call);
    for (size_t i = 0; i < MAX_ARGS; i++)
        call->args[i].i = json_integer_value(json_array_get(json_object_get(object, "args"), i));
}

json_t *binding_to_json(const Binding *binding)
{
    if (!binding || (!binding->is_declared && binding->buffer_count == 0 && !binding->call.module))
        return json_null();
    json_t *object = fields_to_json(binding_fields, binding);
    json_t *buffers = json_array();
    for (uint32_t i = 0; i < binding->buffer_count; i++)
        json_array_append_new(
            buffers, fields_changes_to_json(buffer_fields, &binding->buffers[i], empty.buffers));
    json_object_set_new(object, "buffers", buffers);
    json_object_set_new(object, "call", bound_call_to_json(&binding->call));
    json_object_set_new(object, "reference", bound_call_to_json(&binding->reference));
    json_object_set_new(object, "inputs", bound_call_to_json(&binding->inputs));
    json_object_set_new(object, "check", bound_call_to_json(&binding->check));
    return object;
}

void binding_from_json(const json_t *object, Binding *binding)
{
    const json_t *buffers = json_object_get(object, "buffers");
    *binding = (Binding){.buffer_count = (uint32_t)MIN(json_array_size(buffers), MAX_BUFFERS)};
    fields_from_json(binding_fields, object, binding);
    for (uint32_t i = 0; i < binding->buffer_count; i++)
        fields_from_json(buffer_fields, json_array_get(buffers, i), &binding->buffers[i]);
    call_from_json(json_object_get(object, "call"), &binding->call);
    call_from_json(json_object_get(object, "reference"), &binding->reference);
    call_from_json(json_object_get(object, "inputs"), &binding->inputs);
    call_from_json(json_object_get(object, "check"), &binding->check);
}
