#include "runtime/native/formal_fit.h"

#include <inttypes.h>

#include "base/text.h"

// Code without a half or a bool type keeps them in integers of their size.
static bool is_made_of(const Formal *formal, uint32_t type)
{
    uint32_t given = formal->type;
    if (given == type_of_parts(type))
        return true;
    if (!type_is_integer(given) || gx_type_bytes(given) != gx_type_bytes(type))
        return false;
    if (type_is_half(type))
        return given == GX_U16 || formal->ignores_sign;
    return type == GX_BOOL || (type_is_integer(type) && formal->ignores_sign);
}

bool formal_is_one(const Formal *formal, uint32_t type)
{
    return formal->sort == (type_is_complex(type) ? SORT_RECORD : SORT_NUMBER) &&
           is_made_of(formal, type) && formal->bytes == gx_type_bytes(type);
}

static const char *must_be(const Parameter *parameter)
{
    if (parameter->kind == PASS_BUFFER)
        return text_format("%s is an array of %s", parameter->name, type_names[parameter->type]);
    if (parameter->kind == PASS_STREAM)
        return "stream is a cudaStream_t";
    if (parameter->takes_any_integer)
        return text_format("%s is %san integer", parameter->name,
                           parameter->kind == PASS_SCALAR ? "" : "a dim3 or ");
    return text_format("%s is one %s", parameter->name, type_names[parameter->type]);
}

static bool is_whole_dimensions(const Parameter *parameter, uint64_t elements)
{
    for (uint32_t i = 0; i < parameter->rank; i++)
        if (parameter->trailing[i] == elements)
            return true;
    return elements == 1;
}

// Bytes may stand for any struct, as may any type for a struct of several.
static const char *fit_elements(const Formal *formal, const Parameter *parameter)
{
    uint32_t type = parameter->type;
    uint64_t bytes = gx_type_bytes(type);
    bool is_any = formal->sort == SORT_RECORD && (formal->type == MIXED_TYPES || type == GX_U8) &&
                  !formal->name;
    if (type_is_half(type) && formal->type == GX_F32)
        return text_format("%s; widen: true passes it as f32", must_be(parameter));
    if ((formal->sort != SORT_NUMBER && formal->sort != SORT_RECORD) ||
        !(is_any || is_made_of(formal, type)))
        return must_be(parameter);
    if (formal->name && formal->bytes != bytes) // Fortran counts its extents in elements
        return must_be(parameter);
    if (formal->sort == SORT_NUMBER || formal->bytes == 0)
        return NULL;
    if (formal->bytes % bytes != 0)
        return text_format("%s, which does not divide its %" PRIu64 " bytes", must_be(parameter),
                           formal->bytes);
    if (is_whole_dimensions(parameter, formal->bytes / bytes))
        return NULL;
    return text_format(
        "that holds %" PRIu64
        " %s, so %s needs a shape that ends in it at every size, as in shape: [size, %" PRIu64 "]",
        formal->bytes / bytes, type_names[type], parameter->name, formal->bytes / bytes);
}

static const char *fit_buffer(const Formal *formal, Parameter *parameter)
{
    if (formal->indirection == BY_VALUE ||
        (formal->indirection == BY_REFERENCE && (formal->name || formal->sort != SORT_RECORD) &&
         !parameter->is_single))
        return must_be(parameter);
    parameter->as_mixed_struct = formal->sort == SORT_RECORD && formal->type == MIXED_TYPES;
    const char *problem = formal->sort == SORT_VOID ? NULL : fit_elements(formal, parameter);
    if (!problem && formal->is_const && !parameter->is_const)
        return text_format("%s is written to; if it is not, give it role: in", parameter->name);
    if (!problem && formal->assumed_rank > 1 && formal->assumed_rank != parameter->rank)
        return text_format(
            "%s needs a shape of %u dimensions for that, with Fortran's first one last",
            parameter->name, formal->assumed_rank);
    return problem;
}

static const char *fit_scalar(const Formal *formal, Parameter *parameter)
{
    bool is_extent = parameter->kind == PASS_BLOCK || parameter->kind == PASS_GRID;
    bool is_integer = formal->sort == SORT_NUMBER && type_is_integer(formal->type) &&
                      formal->bytes >= sizeof(int32_t);
    bool adapts = formal->is_logical ? parameter->type == GX_BOOL
                                     : is_integer && parameter->takes_any_integer;
    if (formal->indirection == BY_POINTER || !(adapts || formal_is_one(formal, parameter->type) ||
                                               (is_extent && formal->sort == SORT_DIM3)))
        return must_be(parameter);
    if (formal->is_output)
        return text_format(
            "%s has a value, so it is an input; an output of one number has role: result",
            parameter->name);
    parameter->type = adapts ? formal->type : parameter->type;
    parameter->as_dim3 = formal->sort == SORT_DIM3;
    parameter->by_address = formal->indirection == BY_REFERENCE || formal->name;
    return NULL;
}

const char *formal_fit(const Formal *formal, Parameter *parameter)
{
    if (parameter->kind == PASS_BUFFER)
        return fit_buffer(formal, parameter);
    if (parameter->kind != PASS_STREAM)
        return fit_scalar(formal, parameter);
    bool is_stream = formal->indirection == BY_POINTER &&
                     (formal->sort == SORT_STREAM || formal->sort == SORT_VOID);
    return is_stream ? NULL : must_be(parameter);
}
