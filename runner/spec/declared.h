// A workload that the spec describes: its arguments, its work and its parameters.
#ifndef SPEC_DECLARED_H
#define SPEC_DECLARED_H

#include "record/description.h"
#include "spec/formula.h"

typedef struct {
    const char *name;
    Origin origin;
    gx_buffer buffer; // with no count yet; a scalar has only its type
    Formula value;    // of a scalar
    Formula count, min, max;
    Fill fill;
    const char *file; // absolute; it may hold {PARAM}
    bool is_raw;      // the file is, whatever it looks like
} Arg;

typedef struct {
    const char *name; // NULL unless the spec describes its workload
    GArray *args;     // of Arg
    Formula items, bytes, flops;
} Declared;

static inline const Arg *declared_arg(const Declared *declared, size_t index)
{
    return &g_array_index(declared->args, Arg, index);
}

// What the default fill leaves unchecked; NULL if no input has it.
const char *declared_inputs_note(const Declared *declared);

// A word that C could use as a name.
bool is_identifier(const char *text);

// Gives a text with each {PARAM} replaced by its value; `values` may be NULL, to check only.
// A check gives NULL if a name in braces is no parameter.
const char *template_expand(const char *text, const char *const *names, const char *const *values);

#endif
