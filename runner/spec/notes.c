#include "spec/notes.h"

#include "base/text.h"

static const char *note_of(const Spec *spec, bool (*is_meant)(const Arg *), const char *before,
                           const char *after)
{
    const char *names = NULL;
    for (guint i = 0; i < spec->declared.args->len; i++)
        if (is_meant(declared_arg(&spec->declared, i)))
            names = text_add_word(names, ", ", declared_arg(&spec->declared, i)->name);
    return names ? text_format("%s %s %s", before, names, after) : NULL;
}

static bool has_default_fill(const Arg *arg)
{
    return !arg->value.text && role_is_input(arg->buffer.role) && type_is_float(arg->buffer.type) &&
           arg->fill == FILL_UNIFORM && !arg->min.text && !arg->max.text;
}

const char *spec_inputs_note(const Spec *spec)
{
    if (spec->helpers[PURPOSE_INPUTS])
        return NULL;
    return note_of(
        spec, has_default_fill, "The values of",
        "were from 0 to 1, so nothing negative was checked; min: -1 or fill: normal widens that.");
}

static bool is_expected(const Arg *arg)
{
    return arg->expect != NULL;
}

static bool is_unchecked(const Arg *arg)
{
    return arg->buffer.unchecked;
}

const char *spec_check_note(const Spec *spec)
{
    const OwnVariant *reference = spec->helpers[PURPOSE_REFERENCE];
    const OwnVariant *check = spec->helpers[PURPOSE_CHECK];
    const char *note = NULL;
    if (check)
        return text_format("Outputs were judged by the check function, %s.", check->name);
    if (reference)
        note = text_format("Outputs were compared with those of the reference function, %s.",
                           reference->name);
    note = text_add_word(note, " ",
                         note_of(spec, is_expected, "The right values of", "came from expect."));
    return text_add_word(
        note, " ",
        note_of(spec, is_unchecked, "The values of", "were not checked, as check: false asks."));
}
