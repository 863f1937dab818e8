#include "spec/read_declared.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "spec/axis.h"
#include "spec/forms.h"
#include "spec/read_formula.h"
#include "spec/values.h"

bool template_check(const Spec *spec, const Node *node, Problems *problems)
{
    if (template_expand(node->text, spec->param_names, NULL))
        return true;
    problem_at(problems, node->origin, "\"%s\" has a name in braces that is not under params",
               node->text);
    return false;
}

// A parameter is a number if any of its values is a range, or all of them are numbers.
static bool is_numeric(const Node *axis)
{
    bool all_numbers = true;
    for (size_t i = 0; i < node_item_count(axis); i++) {
        double unused = 0;
        if (node_item(axis, i)->kind == NODE_MAP)
            return true;
        all_numbers &= !parse_number(node_item(axis, i)->text, &unused);
    }
    return all_numbers;
}

static bool is_reserved(const char *name)
{
    return g_regex_match_simple("^(size|threads|stream|shared_bytes|(block|grid)(_[xyz])?)$", name,
                                G_REGEX_CASELESS, 0);
}

void declared_describe(Spec *spec, Description *description, Problems *problems)
{
    const Node *params = node_get(spec->root, "params");
    description->name = spec->declared.name;
    for (size_t i = 0; i < node_count(params); i++) {
        const Node *axis = node_child(params, i);
        ParamInfo param = {axis->key, NULL,   "", is_numeric(axis) ? GX_REAL : GX_CHOICE,
                           -DBL_MAX,  DBL_MAX};
        if (!is_identifier(axis->key) || is_reserved(axis->key))
            problem_at(
                problems, axis->key_origin,
                "a parameter cannot be called \"%s\"; use a word as C does, other than size, "
                "threads, block and grid",
                axis->key);
        if (i == MAX_PARAMS)
            problem_at(problems, axis->key_origin, "a workload has at most %d parameters",
                       MAX_PARAMS);
        if (i < MAX_PARAMS)
            g_array_append_val(description->params, param);
    }
}

// Zero means the default in a gx_buffer, so an exact match is asked for with the least number.
static void read_tolerance(const Node *node, gx_buffer *buffer, Problems *problems)
{
    static const NumberRule rule = {.what = "tolerance", .max = DBL_MAX};
    if (!node)
        return;
    buffer->tolerance = buffer->abs_tol = buffer->rel_tol = 0;
    if (node->kind == NODE_MAP) {
        members_check(node, tolerance_members, "tolerance key", problems);
        if (node_get(node, "abs"))
            number_read(node_get(node, "abs"), &rule, &buffer->abs_tol, problems);
        if (node_get(node, "rel"))
            number_read(node_get(node, "rel"), &rule, &buffer->rel_tol, problems);
    } else {
        number_read(node, &rule, &buffer->tolerance, problems);
    }
    if (buffer->tolerance == 0 && buffer->abs_tol == 0 && buffer->rel_tol == 0)
        buffer->rel_tol = DBL_MIN;
}

static Formula read_member(Spec *spec, const Node *node, const Arg *arg, const char *key,
                           Problems *problems)
{
    return formula_read(spec, node_get(node, key), text_format("the %s of %s", key, arg->name),
                        KNOWS_SIZE, problems);
}

static void read_fill(Spec *spec, const Node *node, Arg *arg, Problems *problems)
{
    const Node *fill = node_get(node, "fill");
    bool has_limits = node_get(node, "min") || node_get(node, "max");
    int named = fill ? name_index(fill_names, fill->text) : FILL_UNIFORM;
    arg->fill = named < 0 ? FILL_CONSTANT : (Fill)named;
    arg->min = read_member(spec, node, arg, "min", problems);
    arg->max = read_member(spec, node, arg, "max", problems);
    if (arg->fill == FILL_CONSTANT)
        arg->min = formula_read(
            spec, fill,
            text_format("the fill of %s (uniform, normal, iota or a constant)", arg->name),
            KNOWS_SIZE, problems);
    if (arg->file)
        arg->fill = FILL_FILE;
    if ((fill || has_limits || arg->file) && arg->buffer.role != GX_IN &&
        arg->buffer.role != GX_INOUT)
        problem_at(problems, node->origin,
                   "%s starts as garbage, so it takes no fill or file; use role: inout", arg->name);
    else if (arg->file && (fill || has_limits))
        problem_at(problems, node->origin, "%s comes from a file, so it takes no fill, min or max",
                   arg->name);
    else if (arg->fill == FILL_CONSTANT && has_limits)
        problem_at(problems, node->origin, "a constant fill takes no min or max");
}

static void read_buffer(Spec *spec, const Node *node, Arg *arg, Problems *problems)
{
    const Node *role = node_get(node, "role");
    int role_index = role ? key_choice(role, "role", role_names, problems) : -1;
    arg->buffer.role = (uint32_t)MAX(role_index, 0);
    if (!role)
        problem_at(problems, node->origin, "%s needs a role: in, out, inout or scratch", arg->name);
    if (node_get(node, "resident"))
        arg->buffer.resident = key_boolean(node_get(node, "resident"), problems);
    if (node_get(node, "tolerance") && !type_is_float(arg->buffer.type))
        problem_at(problems, node_get(node, "tolerance")->origin,
                   "%s holds integers, which must match exactly", arg->name);
    read_tolerance(node_get(node, "tolerance"), &arg->buffer, problems);
    arg->count = read_member(spec, node, arg, "count", problems);
    read_fill(spec, node, arg, problems);
}

// A path that opens with a parameter is absolute if that parameter's values are.
static const char *file_template(const Spec *spec, const Node *file, Problems *problems)
{
    const Node *params = node_get(spec->root, "params");
    size_t absolute = 0;
    for (size_t i = 0; i < node_count(params); i++) {
        const Node *axis = node_child(params, i);
        const char *opening = text_format("{%s}", axis->key);
        if (g_ascii_strncasecmp(file->text, opening, strlen(opening)) != 0)
            continue;
        for (size_t j = 0; j < node_item_count(axis); j++)
            absolute += g_path_is_absolute(node_item(axis, j)->text);
        if (absolute > 0 && absolute < node_item_count(axis))
            problem_at(problems, axis->origin, "make all of these paths absolute, or none");
    }
    return absolute > 0 ? file->text : spec_absolute_path(spec, file->text);
}

// All that needs no expression, so that every file's len() is known before any is read.
static void begin_arg(Spec *spec, Node *node, const gx_buffer *preset, Problems *problems)
{
    const Node *name = node_get(node, "name");
    const Node *type = node_get(node, "type");
    const Node *format = node_get(node, "format");
    Node *file = node_get(node, "file");
    Arg arg = {name ? name->text : "", node->origin, *preset};
    if (node->kind == NODE_MAP)
        members_check(node, arg_members, "argument key", problems);
    if (!name || !type)
        problem_at(problems, node->origin,
                   "an argument needs a name and a type, as in {name: n, type: i64, value: size}");
    else if (!is_identifier(arg.name))
        problem_at(problems, name->origin, "\"%s\" must be a name as C has them", arg.name);
    for (guint i = 0; name && i < spec->declared.args->len; i++)
        if (declared_arg(&spec->declared, i)->name == arg.name)
            problem_at(problems, name->origin, "there are two arguments called %s", arg.name);
    int type_index = type ? key_choice(type, "type", type_names, problems) : 0;
    arg.buffer.name = arg.name;
    arg.buffer.type = (uint32_t)MAX(type_index, 0);
    if (file && key_text(file, "file", problems) && template_check(spec, file, problems))
        arg.file = file->text = file_template(spec, file, problems);
    if (format && !file)
        problem_at(problems, format->origin, "%s has no file, so it takes no format", arg.name);
    arg.is_raw = format && key_choice(format, "format", file_format_names, problems) == 0;
    g_array_append_val(spec->declared.args, arg);
}

static void finish_arg(Spec *spec, const Node *node, Arg *arg, Problems *problems)
{
    bool is_buffer = node_get(node, "count") || node_get(node, "file");
    if (node_get(node, "value") && node_count(node) <= 3 && !is_buffer)
        arg->value = read_member(spec, node, arg, "value", problems);
    else if (node_get(node, "value"))
        problem_at(problems, node->origin,
                   "%s has a value, so it is a scalar, and takes only a name and a type beside it; "
                   "an array of one value has count and fill",
                   arg->name);
    else if (is_buffer)
        read_buffer(spec, node, arg, problems);
    else if (node->kind == NODE_MAP)
        problem_at(problems, node->origin,
                   "%s needs a value if it is a scalar, or a count or a file if it is an array",
                   arg->name);
}

void declared_read(Spec *spec, Node *node, Problems *problems)
{
    Declared *declared = &spec->declared;
    const Node *args = node_get(node, "args");
    size_t earlier_problems = problems->count;
    gx_buffer preset = {0};
    bool has_output = false;
    members_check(node, workload_members, "workload key", problems);
    read_tolerance(node_get(node, "tolerance"), &preset, problems);
    if (!args || args->kind != NODE_LIST || node_count(args) > MAX_ARGS) {
        problem_at(problems, (args ? args : node)->origin,
                   "the workload needs args: a list of up to %d, in the order of the function's "
                   "parameters",
                   MAX_ARGS);
        return;
    }
    for (size_t i = 0; i < node_count(args); i++)
        begin_arg(spec, node_child(args, i), &preset, problems);
    for (size_t i = 0; i < node_count(args); i++) {
        Arg *arg = &g_array_index(declared->args, Arg, i);
        finish_arg(spec, node_child(args, i), arg, problems);
        has_output |= arg->buffer.role == GX_OUT || arg->buffer.role == GX_INOUT;
    }
    if (!has_output && problems->count == earlier_problems)
        problem_at(problems, args->origin,
                   "no argument has the role out or inout, so there is no result to check");
    declared->items = formula_read(spec, node_get(node, "items"), "items", KNOWS_SIZE, problems);
    declared->bytes = formula_read(spec, node_get(node, "bytes"), "bytes", KNOWS_SIZE, problems);
    declared->flops = formula_read(spec, node_get(node, "flops"), "flops", KNOWS_SIZE, problems);
}
