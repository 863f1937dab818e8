#include "base/units.h"
#include "spec/expr.h"
#include "support/unit.h"

TEST(numbers)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"4096", 4096},
                 {"1e9", 1e9},
                 {"1_000_000", 1e6},
                 {"2^20", 1048576},
                 {"1 << 20", 1048576},
                 {"64k", 64000},
                 {"64 Ki", 65536},
                 {"1.5M", 1.5e6},
                 {"1.001k", 1001},
                 {"1gi", 1073741824},
                 {".5", 0.5},
                 {"-2.5e-1", -0.25},
                 {"0", 0}};
    static const char *const refused[] = {"",    "k",     "1x",   "0x10", "1,5", "nan",
                                          "inf", "1e999", "1__0", "2^",   "1GiB"};
    double value = 0;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(parse_number(cases[i].text, &value));
        assert_near(value, cases[i].value, 0);
    }
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_non_null(parse_number(refused[i], &value));
}

TEST(durations)
{
    double seconds = 0;
    assert_null(parse_duration("50 ms", &seconds));
    assert_near(seconds, 0.05, 1e-15);
    assert_null(parse_duration("1.5min", &seconds));
    assert_near(seconds, 90, 0);
    assert_non_null(parse_duration("50", &seconds));
}

TEST(labels)
{
    assert_string_equal(label_count(1 << 30).text, "1Gi");
    assert_string_equal(label_count(1000000000).text, "1G");
    assert_string_equal(label_count(128000).text, "128k");
    assert_string_equal(label_count(56670).text, "56670");
    assert_string_equal(label_seconds(999.7e-6).text, "1.00 ms");
    assert_string_equal(label_seconds(12.34e-6).text, "12.3 µs");
    assert_string_equal(label_rounded(99.96).text, "100");
    assert_string_equal(label_rounded(12345).text, "12300");
    assert_string_equal(label_bytes(1536).text, "1.50 KiB");
}

TEST(a_counts_label_reads_back_exactly)
{
    for (uint64_t count = 1; count < UINT64_C(1) << 50;
         count = count * 2 + (count % 7 == 1 ? 1000 : 0)) {
        double value = 0;
        assert_null(parse_number(label_count(count).text, &value));
        assert_near(value, (double)count, 0);
    }
}

static const char *const names[] = {"size", "block", NULL};

static double evaluate(const char *text)
{
    const char *problem = NULL;
    Expr *expr = expr_new(text, names, &problem);
    assert_null(problem);
    double value = expr_evaluate(expr, (double[]){1000, 128});
    expr_free(expr);
    return value;
}

TEST(expressions)
{
    assert_near(evaluate("ceil(size / block)"), 8, 0);
    assert_near(evaluate("Floor (SIZE/block) + mod(size, 7)"), 13, 0);
    assert_near(evaluate("min(size, 0.5Ki) * max(1, 2) - 2^3"), 1016, 0);
    assert_near(evaluate("log2(1<<29) + sqrt(16)"), 33, 0);
    assert_near(evaluate("block * 8 > 1k && size != 3 || 0"), 1, 0);
}

TEST(what_muparser_would_misread_is_refused)
{
    static const char *const refused[] = {"block = 128", "size, block", "size +",     "1 2",
                                          "size block",  "sin(1)",      "_pi",        "(size",
                                          "size % 2",    "1 ? 2 : 3",   "ceil(1, 2)", "size += 1"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++) {
        const char *problem = NULL;
        assert_null(expr_new(refused[i], names, &problem));
        assert_non_null(problem);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers),     cmocka_unit_test(durations),
        cmocka_unit_test(labels),      cmocka_unit_test(a_counts_label_reads_back_exactly),
        cmocka_unit_test(expressions), cmocka_unit_test(what_muparser_would_misread_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
