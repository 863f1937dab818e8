#include "spec/formula.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"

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
    if (type_is_float(type) && fabs(number) <= type_max(type))
        return (gx_value){.f = number};
    if (type_is_float(type) || number < type_min(type) || number > type_max(type) ||
        (type == GX_I64 && formula->bits > (uint64_t)INT64_MAX + is_negative))
        rule = text_format("that does not fit in %s", type_names[type]);
    else if (number != round(number))
        rule = type == GX_BOOL
                   ? "a bool is true or false"
                   : text_format("an %s must be a whole number, as ceil() gives", type_names[type]);
    else if (formula->expr && fabs(number) >= MAX_WHOLE_NUMBER)
        rule = "an expression is exact only below 2^53; write the number out, or in hexadecimal";
    if (rule)
        refuse(formula, values, rule, problems);
    if (rule || formula->expr)
        return (gx_value){.i = rule ? 0 : (int64_t)number};
    return (gx_value){.i = (int64_t)(is_negative ? -formula->bits : formula->bits)};
}
