#include "spec/axis.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "spec/forms.h"

// 1.000 is a thousand in much of the world.
static bool could_group_thousands(const char *text)
{
    size_t digits = strspn(text, G_CSET_DIGITS);
    return digits <= 3 && *text != '0' && strcmp(text + digits, ".000") == 0;
}

bool number_read(const Node *node, const NumberRule *rule, double *value, Problems *problems)
{
    if (rule->word && node_is(node, rule->word)) {
        *value = rule->word_value;
        return true;
    }
    if (node->kind != NODE_TEXT || !*node->text) {
        problem_at(problems, node->origin, "%s needs one number here", rule->what);
        return false;
    }
    const char *problem = parse_number(node->text, value);
    if (problem)
        problem_at(problems, node->origin, "%s \"%s\": %s", rule->what, node->text, problem);
    else if (rule->whole && *value != round(*value))
        problem_at(problems, node->origin, "%s must be a whole number, not %s", rule->what,
                   node->text);
    else if (rule->whole && could_group_thousands(node->text))
        problem_at(problems, node->origin,
                   "%s %s could be %s or a thousand times that; write it with no point", rule->what,
                   node->text, label_exact(*value).text);
    else if (*value < rule->min || *value > rule->max)
        problem_at(problems, node->origin, "%s must be from %s to %s, not %s", rule->what,
                   label_exact(rule->min).text, label_exact(rule->max).text, node->text);
    else
        return true;
    return false;
}

bool axis_has_items(const Node *node, const char *what, Problems *problems)
{
    if (node_item_count(node) == 0)
        problem_at(problems, node->origin, "%s is an empty list; give at least one value", what);
    return node_item_count(node) > 0;
}

typedef struct {
    double from, to;
    double stride; // added to each value or, if `geometric`, to its logarithm
    bool geometric;
    double whole_factor; // zero unless it multiplies by a whole number, which can be done exactly
} Range;

static const char *read_spacing(const Node *map, Range *range, Problems *problems)
{
    static const NumberRule times_rule = {.what = "times", .max = MAX_WHOLE_NUMBER};
    static const NumberRule step_rule = {.what = "step", .max = MAX_WHOLE_NUMBER};
    static const NumberRule count_rule = {
        .what = "count", .whole = true, .min = 2, .max = MAX_CASES};
    const Node *times = node_get(map, "times");
    const Node *step = node_get(map, "step");
    const Node *count = node_get(map, "count");
    double amount = 2;
    if ((times != NULL) + (step != NULL) + (count != NULL) > 1)
        return "a range takes only one of times, step and count";
    if ((times && !number_read(times, &times_rule, &amount, problems)) ||
        (step && !number_read(step, &step_rule, &amount, problems)) ||
        (count && !number_read(count, &count_rule, &amount, problems)))
        return "";
    range->geometric = !step;
    if (range->geometric && range->from <= 0)
        return "a range that multiplies must start above 0; give it a step";
    range->whole_factor = !step && !count && amount == round(amount) ? amount : 0;
    if (count)
        range->stride = range->to > range->from ? log2(range->to / range->from) / (amount - 1) : 1;
    else
        range->stride = step ? amount : log2(amount);
    return range->stride > 0 ? NULL
                             : "the range never ends; times must be above 1, and step above 0";
}

static double value_at(const Range *range, double index)
{
    if (!range->geometric)
        return range->from + index * range->stride;
    return range->from *
           (range->whole_factor ? pow(range->whole_factor, index) : exp2(index * range->stride));
}

// Twelve figures hide the error of binary fractions, as in 3 * 0.1.
static double tidy(double value, const Range *range, const NumberRule *rule)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (rule->whole)
        return round(value);
    if (!range->geometric && fabs(value) < 1e-12 * range->stride)
        return 0;
    return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.12g", value), NULL);
}

static const char *read_range(const Node *map, const NumberRule *rule, GArray *values,
                              Problems *problems)
{
    members_check(map, range_members, "range key", problems);
    if (!node_get(map, "from") || !node_get(map, "to"))
        return "a range needs from and to, as in {from: 1Ki, to: 1Gi}";
    Range range = {0};
    bool has_from = number_read(node_get(map, "from"), rule, &range.from, problems);
    if (!number_read(node_get(map, "to"), rule, &range.to, problems) || !has_from)
        return "";
    if (range.from > range.to)
        return "the range runs backwards; swap from and to";
    const char *problem = read_spacing(map, &range, problems);
    if (problem)
        return problem;
    double span = range.geometric ? log2(range.to / range.from) : range.to - range.from;
    double steps = ceil(span / range.stride - 1e-9);
    if (!(steps + (double)problems->range_values < MAX_CASES))
        return "the spec's ranges have more than a million values; take longer steps";
    problems->range_values += (size_t)fmax(steps, 0);
    for (size_t i = 0; i < (size_t)fmax(steps, 0); i++) {
        double value = tidy(value_at(&range, (double)i), &range, rule);
        g_array_append_val(values, value);
    }
    g_array_append_val(values, range.to);
    return NULL;
}

static bool is_rising(const GArray *values)
{
    for (guint i = 1; i < values->len; i++)
        if (g_array_index(values, double, i - 1) >= g_array_index(values, double, i))
            return false;
    return true;
}

// GLib's own hash of a double keeps only its whole part.
static guint hash_double(const void *value)
{
    guint64 bits = 0;
    memcpy(&bits, value, sizeof bits);
    return (guint)(bits * 0x9E3779B97F4A7C15U >> 32 ^ bits >> 32);
}

static void drop_repeats(GArray *values)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_double, g_double_equal);
    double *numbers = (double *)values->data;
    guint kept = 0;
    for (guint i = 0; i < values->len; i++) {
        numbers[kept] = numbers[i];
        if (!g_hash_table_contains(seen, &numbers[kept]))
            g_hash_table_add(seen, &numbers[kept++]);
    }
    g_array_set_size(values, kept);
}

void axis_read(const Node *node, const NumberRule *rule, GArray *values, Problems *problems)
{
    if (!axis_has_items(node, rule->what, problems))
        return;
    for (size_t i = 0; i < node_item_count(node) && !problems_overflow(problems); i++) {
        const Node *item = node_item(node, i);
        double value = 0;
        if (item->kind == NODE_MAP) {
            const char *problem = read_range(item, rule, values, problems);
            if (problem && *problem) // an empty one has been reported already
                problem_at(problems, item->origin, "%s: %s", rule->what, problem);
        } else if (number_read(item, rule, &value, problems)) {
            g_array_append_val(values, value);
        }
    }
    if (!is_rising(values))
        drop_repeats(values);
}
