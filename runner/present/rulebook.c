#include "present/rulebook.h"

#include <math.h>

#include "analyse/baseline.h"
#include "base/text.h"
#include "base/units.h"
#include "present/labels.h"

typedef enum { VALUES_WHOLE, VALUES_REAL, VALUES_TEXT } ValueKind;

static const Ruling *ruling_at(const Rulebook *book, guint index)
{
    return &g_array_index(book->rulings, Ruling, index);
}

static const char *value_of(const Rulebook *book, const Ruling *ruling, const char *name)
{
    return ruling->point.params[name_index(book->run->param_names, name)];
}

static ValueKind kind_of(const Rulebook *book, const char *name)
{
    ValueKind kind = VALUES_WHOLE;
    for (guint i = 0; i < book->rulings->len; i++) {
        const char *text = value_of(book, ruling_at(book, i), name);
        double number = g_ascii_strtod(text, NULL);
        if (!isfinite(number) || !g_str_equal(label_exact(number).text, text))
            return VALUES_TEXT;
        kind = number == floor(number) && fabs(number) <= MAX_WHOLE_NUMBER ? kind : VALUES_REAL;
    }
    return kind;
}

static json_t *params_to_json(const Rulebook *book, const Ruling *ruling)
{
    json_t *params = json_object();
    for (const char *const *name = book->run->swept_names; *name; name++) {
        const char *text = value_of(book, ruling, *name);
        ValueKind kind = kind_of(book, *name);
        json_object_set_new(params, *name,
                            kind == VALUES_TEXT ? json_string(text)
                            : kind == VALUES_REAL
                                ? json_real(g_ascii_strtod(text, NULL))
                                : json_integer(llround(g_ascii_strtod(text, NULL))));
    }
    return params;
}

// Such as "size >= 1000 && size < 5000".
static const char *condition_of(const Rule *rule, const char *const words[4])
{
    enum { NO, YES, AND, OR };
    const double *switches = (const double *)rule->switches->data;
    const char *text = NULL;
    if (rule->switches->len == 0)
        return words[rule->starts_on_gpu ? YES : NO];
    for (guint span = !rule->starts_on_gpu; span <= rule->switches->len; span += 2) {
        const char *from = span > 0 ? text_format("size >= %.0f", switches[span - 1]) : NULL;
        const char *to =
            span < rule->switches->len ? text_format("size < %.0f", switches[span]) : NULL;
        text = text_add_word(text, words[OR],
                             from && to ? text_format("(%s%s%s)", from, words[AND], to)
                             : from     ? from
                                        : to);
    }
    return text;
}

static const char *remark_on(const Rule *rule)
{
    return text_format(
        "Measured %s. It is expected to lose %s on average, and %s at the worst size.",
        label_span(rule->least_size, rule->most_size),
        label_percent(round(1e4 * rule->mean_loss) / 1e4),
        label_percent(round(1e4 * rule->worst_loss) / 1e4));
}

// The user's words come after the second line, where Python would read an encoding from them, and
// never end one, where C would read a backslash.
static void add_preface(GString *out, const Rulebook *book, const char *mark)
{
    const Run *run = book->run;
    const char *lines[] = {
        "Made by gpuexp rule. A loss is the chosen side's time over the better side's, less 1.",
        "Beyond the measured sizes, the choice at the nearer end holds.",
        text_format("Experiment: %s, in the mode %s, against %s.",
                    run->name ? run->name : run->workload, mode_names[book->mode],
                    baseline_label(&run->baseline)),
        text_format("Machine: %s; %zu run%s.", machine_label(&run->machine), book->runs,
                    book->runs == 1 ? "" : "s")};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        g_string_append_printf(out, "%s %s\n", mark, text_one_line(lines[i]));
}

static const char *c_name(const char *text)
{
    g_autofree char *name =
        g_strcanon(g_strdup(text), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return text_format("%s%s", g_ascii_isalpha(*name) ? "" : "gpuexp_", name);
}

static const char *c_test(const Rulebook *book, const Ruling *ruling, const char *name)
{
    const char *value = value_of(book, ruling, name);
    if (kind_of(book, name) != VALUES_TEXT)
        return text_format("param_%s == %s", name, value);
    g_autofree char *escaped = g_strescape(value, NULL);
    g_autoptr(GString) literal = g_string_new(escaped);
    g_string_replace(literal, "?", "\\?", 0); // or two could start a trigraph
    return text_format("strcmp(param_%s, \"%s\") == 0", name, literal->str);
}

char *rulebook_as_c(const Rulebook *book)
{
    static const char *const types[] = {"int64_t ", "double ", "const char *"};
    const char *const *names = book->run->swept_names;
    const char *prefix = c_name(book->run->name ? book->run->name : book->run->workload);
    GString *out = g_string_new("");
    add_preface(out, book, "//");
    g_string_append_printf(
        out,
        "#ifndef GPUEXP_RULE_%s\n#define GPUEXP_RULE_%s\n\n#include <stdbool.h>\n"
        "#include <stdint.h>\n#include <string.h>\n\n"
        "static inline bool %s_use_gpu(uint64_t size",
        prefix, prefix, prefix);
    for (const char *const *name = names; *name; name++)
        g_string_append_printf(out, ", %sparam_%s", types[kind_of(book, *name)], *name);
    g_string_append(out, ")\n{\n    (void)size;\n");
    for (guint i = 0; i < book->rulings->len; i++) {
        const Ruling *ruling = ruling_at(book, i);
        const char *tests = NULL;
        for (const char *const *name = names; *name; name++)
            tests = text_format("%s%s%s", tests ? tests : "", tests ? " && " : "",
                                c_test(book, ruling, *name));
        g_string_append_printf(
            out, "    // %s\n    %sreturn %s;\n", remark_on(&ruling->rule),
            tests ? text_format("if (%s)\n        ", tests) : "",
            condition_of(&ruling->rule, (const char *[]){"false", "true", " && ", " || "}));
    }
    g_string_append(out, *names ? "    return false; // these values were not measured\n" : "");
    return g_string_free(g_string_append(out, "}\n\n#endif\n"), FALSE);
}

char *rulebook_as_python(const Rulebook *book)
{
    GString *out = g_string_new("");
    add_preface(out, book, "#");
    g_string_append(out, "\n\ndef use_gpu(size: int, **params: object) -> bool:\n");
    for (guint i = 0; i < book->rulings->len; i++) {
        const Ruling *ruling = ruling_at(book, i);
        g_autoptr(json_t) params = params_to_json(book, ruling);
        g_autofree char *wanted = json_dumps(params, 0);
        g_string_append_printf(
            out, "    # %s\n    if params.items() >= %s.items():\n        return %s\n",
            remark_on(&ruling->rule), wanted,
            condition_of(&ruling->rule, (const char *[]){"False", "True", " and ", " or "}));
    }
    return g_string_free(
        g_string_append(out, "    raise ValueError(f\"not measured: {params}\")\n"), FALSE);
}

static json_t *ruling_to_json(const Rulebook *book, const Ruling *ruling)
{
    const Rule *rule = &ruling->rule;
    json_t *switches = json_array();
    for (guint i = 0; i < rule->switches->len; i++)
        json_array_append_new(switches,
                              json_integer(llround(g_array_index(rule->switches, double, i))));
    return json_pack("{so sb so sI sI sf sf}", "params", params_to_json(book, ruling),
                     "starts_on_gpu", rule->starts_on_gpu, "switches", switches, "least_size",
                     llround(rule->least_size), "most_size", llround(rule->most_size), "mean_loss",
                     rule->mean_loss, "worst_loss", rule->worst_loss);
}

char *rulebook_as_json(const Rulebook *book)
{
    const Run *run = book->run;
    json_t *rules = json_array();
    for (guint i = 0; i < book->rulings->len; i++)
        json_array_append_new(rules, ruling_to_json(book, ruling_at(book, i)));
    g_autoptr(json_t) root = json_pack(
        "{ss? ss ss ss ss sI so}", "name", run->name, "workload", run->workload, "machine",
        machine_label(&run->machine), "mode", mode_names[book->mode], "baseline",
        baseline_name(&run->baseline), "runs", (json_int_t)book->runs, "rules", rules);
    g_autofree char *text = json_dumps(root, JSON_INDENT(2));
    return g_strconcat(text, "\n", NULL);
}
