#include "spec/formula.h"

#include <float.h>
#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "spec/keys.h"

static const char *arg_name(const Arg *arg, Knowledge knowledge)
{
    if (arg->file)
        return knowledge >= KNOWS_FILES ? text_format("len(%s)", arg->name) : "";
    return arg->value.text && knowledge >= KNOWS_SIZE ? arg->name : "";
}

void formula_names(const Spec *spec, Knowledge knowledge, const char **names)
{
    static const char *const built_in[NAME_FIRST_PARAM] = {
        "size", "block",  "block_x", "block_y", "block_z",
        "grid", "grid_x", "grid_y",  "grid_z",  "threads"};
    static const size_t known[] = {0, 0, NAME_BLOCK, NAME_GRID, NAME_FIRST_PARAM};
    for (size_t i = 0; i < MAX_NAMES; i++)
        names[i] = i < known[knowledge] ? built_in[i] : "";
    for (guint i = 0; i < spec->workload->params->len; i++) {
        const ParamInfo *param = &g_array_index(spec->workload->params, ParamInfo, i);
        names[NAME_FIRST_PARAM + i] = param->kind == GX_CHOICE ? "" : param->name;
    }
    for (guint i = 0; i < spec->declared.args->len; i++)
        names[NAME_FIRST_ARG + i] = arg_name(declared_arg(&spec->declared, i), knowledge);
    names[MAX_NAMES] = NULL;
}

// Constants of generators and hashes have more digits than a double.
static bool read_long_literal(const char *text, uint64_t *bits)
{
    text += *text == '-';
    bool is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    return g_ascii_string_to_unsigned(text + (is_hex ? 2 : 0), is_hex ? 16 : 10, 0, UINT64_MAX,
                                      bits, NULL) &&
           (is_hex || (double)*bits >= MAX_WHOLE_NUMBER);
}

Formula formula_read(Spec *spec, const Node *node, const char *what, Knowledge knowledge,
                     Problems *problems)
{
    if (!node || !key_text(node, what, problems))
        return (Formula){0};
    Formula formula = {node->text, what, node->origin};
    if (read_long_literal(node->text, &formula.bits))
        return formula;
    const char *names[MAX_NAMES + 1];
    const char *problem = NULL;
    formula_names(spec, knowledge, names);
    formula.expr = expr_new_in(spec->expressions, node->text, names, &problem);
    if (problem)
        problem_at(problems, node->origin, "%s \"%s\": %s", what, node->text, problem);
    return formula;
}

bool formula_uses(const Formula *formula, size_t first_name, size_t count)
{
    for (size_t name = first_name; formula->expr && name < first_name + count; name++)
        if (expr_uses(formula->expr, name))
            return true;
    return false;
}

double formula_number(const Formula *formula, const double *values)
{
    if (!formula->text)
        return NAN;
    if (formula->expr)
        return expr_evaluate(formula->expr, values);
    return *formula->text == '-' ? -(double)formula->bits : (double)formula->bits;
}

static void refuse(const Formula *formula, const double *values, const char *rule,
                   Problems *problems)
{
    Label value = label_exact(formula_number(formula, values));
    problem_at(problems, formula->origin, "%s is %s%s; %s", formula->what, value.text,
               isnan(values[NAME_SIZE])
                   ? ""
                   : text_format(" at size %s", label_count((uint64_t)values[NAME_SIZE]).text),
               rule);
}

uint64_t formula_count(const Formula *formula, const double *values, Problems *problems)
{
    double count = formula_number(formula, values);
    if (count >= 0 && count <= MAX_WHOLE_NUMBER && count == round(count))
        return (uint64_t)count;
    if (count > MAX_WHOLE_NUMBER)
        refuse(formula, values, "that is too large; the limit is 2^53", problems);
    else
        refuse(formula, values,
               count < 0 ? "it cannot be negative" : "it must be a whole number, as ceil() gives",
               problems);
    return 0;
}

gx_value formula_value(const Formula *formula, uint32_t type, const double *values,
                       Problems *problems)
{
    double number = formula_number(formula, values);
    const char *rule = NULL;
    bool is_negative = number < 0;
    if (type_is_float(type) && fabs(number) <= (type == GX_F32 ? FLT_MAX : DBL_MAX))
        return (gx_value){.f = number};
    if (type_is_float(type) || number < type_min(type) || number > type_max(type) ||
        (type == GX_I64 && formula->bits > (uint64_t)INT64_MAX + is_negative))
        rule = text_format("that does not fit in %s", type_names[type]);
    else if (number != round(number))
        rule = text_format("an %s must be a whole number, as ceil() gives", type_names[type]);
    else if (formula->expr && fabs(number) >= MAX_WHOLE_NUMBER)
        rule = "an expression is exact only below 2^53; write the number out, or in hexadecimal";
    if (rule)
        refuse(formula, values, rule, problems);
    if (rule || formula->expr)
        return (gx_value){.i = rule ? 0 : (int64_t)number};
    return (gx_value){.i = (int64_t)(is_negative ? -formula->bits : formula->bits)};
}
