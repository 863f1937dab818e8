// What must hold for any input, tried on seeded random ones.
#include <glib/gstdio.h>
#include <inttypes.h>

#include "analyse/estimate.h"
#include "base/csv.h"
#include "base/statistics.h"
#include "base/text.h"
#include "base/units.h"
#include "spec/axis.h"
#include "spec/document.h"
#include "spec/load.h"
#include "spec/spec.h"
#include "support/unit.h"

enum { TRIALS = 2000 };

static uint64_t any_size(GRand *draw)
{
    return (uint64_t)exp2(g_rand_double_range(draw, 0, 53));
}

// Pieces that mean something to YAML, CSV or a spreadsheet.
static const char *any_text(GRand *draw)
{
    static const char *const pieces[] = {"a",  "é", "1",  " ", ",",   "\"",  "'",    "\n",    "\r",
                                         "\t", "=", "+",  "-", "@",   ": ",  " #",   "[",     "}",
                                         "&",  "*", "\\", "~", "inf", "---", "\033", "\u2028"};
    g_autoptr(GString) text = g_string_new("");
    for (int count = g_rand_int_range(draw, 1, 7); count > 0; count--)
        g_string_append(text, pieces[g_rand_int_range(draw, 0, G_N_ELEMENTS(pieces))]);
    return text_keep(text->str);
}

static void assert_reads_as(const char *text, uint64_t size)
{
    double value = 0;
    if (parse_number(text, &value) || value != (double)size)
        fail_msg("%s does not read as %" PRIu64, text, size);
}

TEST(every_spelling_of_a_size_reads_the_same)
{
    g_autoptr(GRand) draw = g_rand_new_with_seed(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        uint64_t size = any_size(draw);
        uint64_t small = size % 8000 + 1;
        int shift = g_rand_int_range(draw, 0, 40);
        assert_reads_as(label_exact((double)size).text, size);
        assert_reads_as(label_count(size).text, size);
        assert_reads_as(label_count(small << shift).text, small << shift);
        assert_reads_as(text_format("%.16E", (double)size), size);
        assert_reads_as(text_format("%" PRIu64 "<<%d", small, shift), small << shift);
        assert_reads_as(text_format("2^%d", shift), UINT64_C(1) << shift);
        assert_reads_as(text_format("%" PRIu64 " Gi", small), small << 30);
        assert_reads_as(text_format("%" PRIu64 "_%03d", small, shift), small * 1000 + shift);
        assert_reads_as(text_format("%" PRIu64 ".%03dM", small, shift),
                        (small * 1000 + shift) * 1000);
    }
}

static GArray *rising_range(uint64_t from, uint64_t to, const char *spacing, uint64_t amount)
{
    static const NumberRule rule = {"size", true, 1, MAX_WHOLE_NUMBER};
    const char *text = text_format("{from: %" PRIu64 ", to: %" PRIu64 ", %s: %" PRIu64 "}", from,
                                   to, spacing, amount);
    Problems problems = {0};
    g_autoptr(Node) node = document_parse(text, strlen(text), "range", &problems);
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    axis_read(node, &rule, values, &problems);
    assert_true(problems_none(&problems, NULL));
    assert_near(g_array_index(values, double, 0), (double)from, 0);
    assert_near(g_array_index(values, double, values->len - 1), (double)to, 0);
    for (guint i = 1; i < values->len; i++)
        assert_true(g_array_index(values, double, i - 1) < g_array_index(values, double, i));
    return values;
}

TEST(a_range_has_both_ends_and_exact_values_between)
{
    g_autoptr(GRand) draw = g_rand_new_with_seed(2);
    for (int trial = 0; trial < TRIALS; trial++) {
        uint64_t from = any_size(draw) % 1000000 + 1;
        uint64_t to = from + any_size(draw) / 2;
        uint64_t amount = (uint64_t)g_rand_int_range(draw, 2, 12);
        uint64_t step = (to - from) / amount + 1;
        g_autoptr(GArray) multiplied = rising_range(from, to, "times", amount);
        g_autoptr(GArray) stepped = rising_range(from, to, "step", step);
        g_autoptr(GArray) counted = rising_range(from, to, "count", amount);
        guint count = 0;
        for (uint64_t size = from; size < to; size *= amount)
            assert_near(g_array_index(multiplied, double, count++), (double)size, 0);
        assert_int_equal(multiplied->len, count + 1);
        count = 0;
        for (uint64_t size = from; size < to; size += step)
            assert_near(g_array_index(stepped, double, count++), (double)size, 0);
        assert_int_equal(stepped->len, count + 1);
        assert_in_range(counted->len, from > 100 && to > 2 * from ? amount : 1, amount);
    }
}

static int make_file(void **state)
{
    return g_close(g_file_open_tmp(NULL, (char **)state, NULL), NULL) ? 0 : -1;
}

static int remove_file(void **state)
{
    g_autofree char *path = *state;
    return g_remove(path);
}

static void fill_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static Spec *bound_spec(const char *path, const char *text)
{
    Description workload = {0};
    description_init(&workload);
    fill_file(path, text);
    Spec *spec = spec_load(path, NULL, 4);
    g_autoptr(GError) error = NULL;
    if (!spec_bind(spec, &workload, &error))
        fail_msg("%s\n%s", text, error->message);
    description_clear(&workload);
    return spec;
}

TEST(a_written_spec_means_the_same)
{
    g_autoptr(GRand) draw = g_rand_new_with_seed(3);
    for (int trial = 0; trial < TRIALS / 10; trial++) {
        g_autofree char *title = g_strconcat(any_text(draw), "x", any_text(draw), NULL);
        g_autoptr(json_t) typed =
            json_pack("{s{s[{ss ss ss ss}]} ss s{si sI} s{s[ss]} sI}", "workload", "args", "name",
                      "y", "type", "f32", "count", "min(size, 8)", "role", "out", "title", title,
                      "sizes", "from", 1, "to", (json_int_t)any_size(draw), "params", "word", "w",
                      title, "seed", (json_int_t)any_size(draw));
        g_autofree char *text = json_dumps(typed, JSON_ENSURE_ASCII);
        g_autoptr(Spec) first = bound_spec(*state, text);
        g_autofree char *written = spec_write(first);
        g_autoptr(Spec) second = bound_spec(*state, written);
        g_autofree char *rewritten = spec_write(second);
        assert_string_equal(rewritten, written);
        assert_string_equal(second->title, g_strstrip(title));
        assert_string_equal(second->params[0]->pdata[1], first->params[0]->pdata[1]);
        assert_int_equal(second->method.seed, json_integer_value(json_object_get(typed, "seed")));
        assert_int_equal(second->sizes->len, first->sizes->len);
        assert_memory_equal(second->sizes->data, first->sizes->data,
                            first->sizes->len * sizeof(double));
    }
}

typedef struct {
    const char *text;
    uint64_t whole;
    double work, time_s;
} Row;

TEST(a_table_reads_back_and_has_no_formula)
{
    static const Field fields[] = {FIELD(Row, text, FIELD_TEXT),
                                   FIELD(Row, whole, FIELD_U64),
                                   FIELD(Row, work, FIELD_REAL),
                                   FIELD(Row, time_s, FIELD_MEASURED),
                                   {0}};
    g_autoptr(GRand) draw = g_rand_new_with_seed(4);
    g_autoptr(GString) table = g_string_new("");
    g_autofree Row *rows = g_new(Row, TRIALS);
    csv_append_header(table, fields);
    for (int i = 0; i < TRIALS; i++) {
        rows[i] = (Row){any_text(draw), any_size(draw) << 11, (double)any_size(draw),
                        exp(g_rand_double_range(draw, -25, 5))};
        size_t start = table->len;
        csv_append_row(table, fields, &rows[i]);
        const char *cell = table->str + start + (table->str[start] == '"');
        if (strchr("=+-@\t\r", *cell))
            assert_true(g_regex_match_simple("^\\s*[-+]?1+$", rows[i].text, 0, 0));
    }
    fill_file(*state, table->str);
    g_autoptr(GArray) read = csv_read_all(*state, fields, sizeof(Row), NULL, NULL);
    assert_non_null(read);
    assert_int_equal(read->len, TRIALS);
    for (int i = 0; i < TRIALS; i++) {
        const Row *row = &g_array_index(read, Row, i);
        assert_string_equal(row->text, rows[i].text);
        assert_int_equal(row->whole, rows[i].whole);
        assert_near(row->work, rows[i].work, 0);
        assert_near(row->time_s, rows[i].time_s, 5e-7 * rows[i].time_s);
    }
}

TEST(estimates_follow_the_unit_and_ignore_order_and_missing_rounds)
{
    enum { MOST = 30 };
    g_autoptr(GRand) draw = g_rand_new_with_seed(5);
    for (int trial = 0; trial < TRIALS; trial++) {
        size_t count = (size_t)g_rand_int_range(draw, 2, MOST);
        double shift = g_rand_double_range(draw, -20, 20);
        double logs[MOST];
        double moved[MOST] = {NAN};
        for (size_t i = 0; i < count; i++) {
            logs[i] = g_rand_double_range(draw, -1, 1);
            moved[count - i] = logs[i] + shift;
        }
        Estimate first = estimate_of(logs, count);
        Estimate second = estimate_of(moved, count + 1);
        Interval interval = estimate_interval(&first, CONFIDENCE);
        Interval scaled = estimate_interval(&second, CONFIDENCE);
        assert_near(log(scaled.lo / interval.lo), shift, 1e-9);
        assert_near(log(scaled.hi / interval.hi), shift, 1e-9);
        assert_true(interval.lo < interval.value && interval.value < interval.hi);
        assert_true(estimate_interval(&first, 0.99).hi > interval.hi);
        double median = median_of(logs, count);
        size_t below = 0;
        for (size_t i = 0; i < count; i++)
            below += logs[i] < median;
        assert_int_equal(below, count / 2);
        assert_near(median_of(moved + 1, count), median + shift, 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_a_size_reads_the_same),
        cmocka_unit_test(a_range_has_both_ends_and_exact_values_between),
        cmocka_unit_test(a_written_spec_means_the_same),
        cmocka_unit_test(a_table_reads_back_and_has_no_formula),
        cmocka_unit_test(estimates_follow_the_unit_and_ignore_order_and_missing_rounds),
    };
    return cmocka_run_group_tests(tests, make_file, remove_file);
}
