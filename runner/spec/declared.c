#include "spec/declared.h"

#include "base/text.h"

bool is_identifier(const char *text)
{
    return g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*$", text, G_REGEX_DOLLAR_ENDONLY, 0);
}

const char *template_expand(const char *text, const char *const *names, const char *const *values)
{
    g_auto(GStrv) pieces = g_regex_split_simple("\\{(\\w+)\\}", text, 0, 0);
    g_autoptr(GString) expanded = g_string_new("");
    for (size_t i = 0; pieces[i]; i++) {
        int index = i % 2 ? name_index(names, pieces[i]) : 0;
        if (index < 0 && !values)
            return NULL;
        if (index < 0) // from the name of the spec's folder
            g_string_append_printf(expanded, "{%s}", pieces[i]);
        else
            g_string_append(expanded, i % 2 && values ? values[index] : pieces[i]);
    }
    return text_keep(expanded->str);
}

const char *declared_inputs_note(const Declared *declared)
{
    const char *names = NULL;
    for (guint i = 0; i < declared->args->len; i++) {
        const Arg *arg = declared_arg(declared, i);
        bool is_input = arg->buffer.role == GX_IN || arg->buffer.role == GX_INOUT;
        if (!arg->value.text && is_input && type_is_float(arg->buffer.type) &&
            arg->fill == FILL_UNIFORM && !arg->min.text && !arg->max.text)
            names = text_add_word(names, ", ", arg->name);
    }
    return names
               ? text_format("The values of %s were from 0 to 1, so nothing negative was checked; "
                             "min: -1 or fill: normal widens that.",
                             names)
               : NULL;
}
