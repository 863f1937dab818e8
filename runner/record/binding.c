#include "record/binding.h"

#include <math.h>

const char *const type_names[] = {"i8",  "u8",  "i16", "u16", "i32", "u32",
                                  "i64", "u64", "f32", "f64", NULL};
const char *const role_names[] = {"in", "out", "inout", "scratch", NULL};
const char *const fill_names[] = {"uniform", "normal", "iota", NULL};

double type_min(uint32_t type)
{
    return type_is_signed(type) ? -type_max(type) - 1 : 0;
}

double type_max(uint32_t type)
{
    return exp2(8 * (double)gx_type_bytes(type) - type_is_signed(type)) - 1;
}

bool bound_buffer_can_vary(const BoundBuffer *buffer)
{
    return (buffer->declared.role == GX_IN || buffer->declared.role == GX_INOUT) &&
           (buffer->fill == FILL_UNIFORM || buffer->fill == FILL_NORMAL) &&
           buffer->min != buffer->max && buffer->declared.count > 0;
}

bool binding_can_vary(const Binding *binding)
{
    for (uint32_t i = 0; i < binding->buffer_count; i++)
        if (bound_buffer_can_vary(&binding->buffers[i]))
            return true;
    return false;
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
    FIELD(BoundBuffer, fill, FIELD_U32),
    FIELD(BoundBuffer, min, FIELD_REAL),
    FIELD(BoundBuffer, max, FIELD_REAL),
    FIELD(BoundBuffer, path, FIELD_TEXT),
    FIELD(BoundBuffer, offset, FIELD_U64),
    {0},
};

static const Field call_fields[] = {
    FIELD(BoundCall, module, FIELD_TEXT),      FIELD(BoundCall, name, FIELD_TEXT),
    FIELD(BoundCall, block[0], FIELD_U32),     FIELD(BoundCall, block[1], FIELD_U32),
    FIELD(BoundCall, block[2], FIELD_U32),     FIELD(BoundCall, grid[0], FIELD_U32),
    FIELD(BoundCall, grid[1], FIELD_U32),      FIELD(BoundCall, grid[2], FIELD_U32),
    FIELD(BoundCall, shared_bytes, FIELD_U64), {0},
};

static const Field work_fields[] = {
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
    if (!binding || (binding->buffer_count == 0 && !binding->call.module))
        return json_null();
    json_t *object = fields_to_json(work_fields, binding);
    json_t *buffers = json_array();
    for (uint32_t i = 0; i < binding->buffer_count; i++)
        json_array_append_new(
            buffers, fields_changes_to_json(buffer_fields, &binding->buffers[i], empty.buffers));
    json_object_update_new(object,
                           json_pack("{sb so so so}", "is_declared", binding->is_declared,
                                     "buffers", buffers, "call", bound_call_to_json(&binding->call),
                                     "reference", bound_call_to_json(&binding->reference)));
    return object;
}

void binding_from_json(const json_t *object, Binding *binding)
{
    const json_t *buffers = json_object_get(object, "buffers");
    *binding = (Binding){.is_declared = json_is_true(json_object_get(object, "is_declared")),
                         .buffer_count = (uint32_t)MIN(json_array_size(buffers), MAX_BUFFERS)};
    fields_from_json(work_fields, object, binding);
    for (uint32_t i = 0; i < binding->buffer_count; i++)
        fields_from_json(buffer_fields, json_array_get(buffers, i), &binding->buffers[i]);
    call_from_json(json_object_get(object, "call"), &binding->call);
    call_from_json(json_object_get(object, "reference"), &binding->reference);
}
