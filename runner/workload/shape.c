#include "workload/shape.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"

// A branch predictor can learn an input of fewer elements than this, so it has several sets. A
// guess.
enum { UNLEARNABLE_ELEMENTS = 1 << 18 };

static gx_buffer *add_buffer(gx_point *point, const char *name, uint32_t type, uint32_t role,
                             uint64_t count)
{
    Shape *shape = (Shape *)point;
    gx_buffer *buffer = &shape->buffers[MIN(shape->count, MAX_BUFFERS)].declared;
    shape->count++;
    *buffer = (gx_buffer){.name = text_keep(name), .type = type, .role = role, .count = count};
    return buffer;
}

static gx_value value_from_text(const gx_param *param, const char *text)
{
    if (param->kind == GX_CHOICE && name_index(param->choices, text) >= 0)
        return (gx_value){.i = name_index(param->choices, text)};
    if (strcmp(text, "auto") == 0)
        return (gx_value){.i = GX_AUTO};
    double number = g_ascii_strtod(text, NULL);
    return param->kind == GX_REAL ? (gx_value){.f = number} : (gx_value){.i = (int64_t)number};
}

static const char *value_to_text(const gx_param *param, gx_value value)
{
    if (value.i == GX_AUTO)
        return text_keep("auto");
    if (param->kind == GX_CHOICE)
        return text_keep(param->choices[value.i]);
    return text_keep(label_exact(param->kind == GX_REAL ? value.f : (double)value.i).text);
}

static const char *note_extents(Shape *shape, uint32_t index)
{
    const gx_buffer *declared = &shape->buffers[index].declared;
    double product = 1;
    shape->extents[index][0] = (int64_t)declared->count;
    for (uint64_t axis = 0; axis < MIN(declared->rank, GX_MAX_RANK); axis++) {
        shape->extents[index][1 + axis] = (int64_t)declared->shape[axis];
        product *= (double)declared->shape[axis];
    }
    if (declared->rank > GX_MAX_RANK || (declared->rank > 0 && product != (double)declared->count))
        return text_format("the shape of %s does not make its count", declared->name);
    return NULL;
}

static const char *check_buffer(Shape *shape, uint32_t index)
{
    Buffer *buffer = &shape->buffers[index];
    const gx_buffer *declared = &buffer->declared;
    if (!declared->name || declared->type >= TYPE_COUNT || declared->role > GX_SCRATCH)
        return "a buffer lacks a name, a type or a role";
    buffer->type = type_as_passed(declared->type, shape->is_widened);
    double bytes = (double)declared->count * (double)gx_type_bytes(buffer->type);
    if (bytes > MAX_WHOLE_NUMBER * 8)
        return text_format("%s would take %s", declared->name, label_bytes(bytes).text);
    buffer->bytes = declared->count * gx_type_bytes(buffer->type);
    buffer->length_buffer = -1;
    for (uint32_t i = 0; declared->length_from && i < shape->count; i++) {
        const gx_buffer *other = &shape->buffers[i].declared;
        if (g_strcmp0(other->name, declared->length_from) == 0 && type_is_integer(other->type) &&
            role_is_output(other->role) && other->count == 1 && !other->resident &&
            !other->length_from)
            buffer->length_buffer = (int)i;
    }
    if (declared->length_from && buffer->length_buffer < 0)
        return text_format("the length of %s must come from an output of one integer",
                           declared->name);
    return note_extents(shape, index);
}

static Region place(uint64_t *end, uint64_t bytes, uint32_t copies)
{
    uint64_t stride = bytes_with_canary(bytes);
    Region region = {*end, stride, copies};
    *end += stride * copies;
    return region;
}

static void lay_out(Shape *shape)
{
    uint64_t elements = 0;
    for (Buffer *buffer = shape->buffers; buffer < shape->buffers + shape->count; buffer++)
        elements += buffer_is_input(buffer) ? buffer->declared.count : 0;
    shape->sets = elements ? MIN((UNLEARNABLE_ELEMENTS + elements - 1) / elements, MAX_SETS) : 1;

    uint64_t end = CANARY_BYTES;
    for (Buffer *buffer = shape->buffers; buffer < shape->buffers + shape->count; buffer++)
        if (buffer_is_input(buffer))
            buffer->source = place(&end, buffer->bytes, shape->sets);
    shape->source_bytes = end;
    end += CANARY_BYTES;
    for (Buffer *buffer = shape->buffers; buffer < shape->buffers + shape->count; buffer++)
        if (buffer->declared.role != GX_IN)
            buffer->work = place(&end, buffer->bytes, buffer_is_input(buffer) ? shape->sets : 1);
    shape->block_bytes = end;

    shape->wanted_bytes = CANARY_BYTES;
    for (Buffer *buffer = shape->buffers; buffer < shape->buffers + shape->count; buffer++)
        if (buffer->declared.role != GX_IN)
            buffer->wanted = place(&shape->wanted_bytes, buffer_declared_bytes(buffer), 1);
}

// A workload does not say what its flops are, so its buffers do. A mixture takes the quicker kind,
// and halves have no ceiling.
static Arithmetic arithmetic_of(const Shape *shape)
{
    unsigned types = 0;
    for (uint32_t i = 0; i < shape->count; i++)
        types |= 1U << type_of_parts(shape->buffers[i].declared.type);
    if (types & (1U << GX_F16 | 1U << GX_BF16))
        return ARITHMETIC_NONE;
    if (types & (1U << GX_F32 | 1U << GX_F64))
        return types & 1U << GX_F32 ? ARITHMETIC_F32 : ARITHMETIC_F64;
    return types & ~(1U << GX_I64 | 1U << GX_U64) ? ARITHMETIC_NONE : ARITHMETIC_I64;
}

static void describe_work(const Shape *shape, Point *point)
{
    point->items = shape->point.items > 0 ? shape->point.items : NAN;
    point->bytes = shape->point.bytes > 0 ? shape->point.bytes : NAN;
    point->flops = shape->point.flops > 0 ? shape->point.flops : NAN;
    point->arithmetic = isnan(point->flops) ? ARITHMETIC_NONE : arithmetic_of(shape);
    point->output_bytes = 0;
    for (const Buffer *buffer = shape->buffers; buffer < shape->buffers + shape->count; buffer++)
        point->output_bytes += buffer_is_output(buffer) ? (double)buffer_declared_bytes(buffer) : 0;
}

static const char *shape_as_declared(Shape *shape)
{
    const Binding *binding = shape->binding;
    for (; shape->count < binding->buffer_count; shape->count++)
        shape->buffers[shape->count].declared = binding->buffers[shape->count].declared;
    shape->point.items = binding->items;
    shape->point.bytes = binding->bytes;
    shape->point.flops = binding->flops;
    return NULL;
}

const char *shape_point(Shape *shape, const Module *module, Point *point)
{
    const gx_param *params = (const gx_param *)module->params->data;
    *shape = (Shape){.point = {.size = point->size,
                               .param = shape->values,
                               .add_buffer = add_buffer,
                               .reason = shape->reason,
                               .extents = shape->extents},
                     .is_widened = module->binding.call.widens,
                     .binding = &module->binding};
    for (guint i = 0; i < module->params->len; i++)
        shape->values[i] = value_from_text(&params[i], point->params[i]);
    const char *problem = module->binding.is_declared
                              ? shape_as_declared(shape)
                              : text_keep(module->workload.shape(&shape->point));
    if (!problem && shape->count > MAX_BUFFERS)
        problem = text_format("the workload has more than %d buffers", MAX_BUFFERS);
    for (uint32_t i = 0; !problem && i < shape->count; i++)
        problem = check_buffer(shape, i);
    if (problem)
        return problem;

    lay_out(shape);
    for (guint i = 0; i < module->params->len; i++)
        point->params[i] = value_to_text(&params[i], shape->values[i]);
    describe_work(shape, point);
    return NULL;
}

uint64_t shape_largest_input(const Shape *shape)
{
    uint64_t largest = shape->binding->largest_held_input;
    for (const Buffer *buffer = shape->buffers; buffer < shape->buffers + shape->count; buffer++)
        largest = MAX(largest, buffer_is_input(buffer) ? buffer->declared.count : 0);
    return largest;
}

bool shape_has_inout(const Shape *shape)
{
    for (uint32_t i = 0; i < shape->count; i++)
        if (shape->buffers[i].declared.role == GX_INOUT)
            return true;
    return false;
}

static void complete_extent(uint32_t *extent)
{
    for (size_t axis = 1; extent[0] && axis < 3; axis++)
        extent[axis] = MAX(extent[axis], 1);
}

const char *shape_call(const Shape *shape, const gx_variant *variant, const Case *item,
                       gx_call *call)
{
    *call = (gx_call){.point = &shape->point,
                      .threads = MAX(item->threads, 1),
                      .tolerance = variant->tolerance,
                      .args = shape->binding->call.args,
                      .shared_bytes = shape->binding->call.shared_bytes};
    memcpy(call->block, item->block, sizeof call->block);
    memcpy(call->grid, item->grid, sizeof call->grid);
    const char *reason = variant->accepts ? text_keep(variant->accepts(call)) : NULL;
    complete_extent(call->block);
    complete_extent(call->grid);
    return reason;
}
