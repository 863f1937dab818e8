#include "support/matrix_tests.h"

enum { ROWS, RESULTS };

static const char *const types[] = {"f32", "f64"};
static const char *const ops[] = {"sum-diff", "std"};

TEST(known_answers)
{
    static const double rows[] = {1, 2, 3, 2, 0, -1, 1, 1, 2};
    // For the first two rows, x x y is 2, 0, -9, whose variance is 103 / 3.
    const double answers[][9] = {
        {0, 5, 2, -5, 0, -3, -2, 3, 0},
        {0, sqrt(103. / 3), sqrt(247. / 3), sqrt(13. / 3), 0, 2, sqrt(37), sqrt(28. / 3), 0}};
    for (size_t op = 0; op < 2; op++)
        for (size_t type = 0; type < 2; type++) {
            Direct *direct = direct_new("pairs", 3, (const char *[]){ops[op], types[type]});
            for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
                set_element(direct, ROWS, i, rows[i]);
            assert_answer(direct, RESULTS, answers[op], type == 0 ? 2e-6 : 4e-15);
            direct_free(direct);
        }
}

TEST(one_wrong_element_fails)
{
    enum { N = 150 };
    static const uint64_t places[] = {0, 1, N, 100 * N + 77, N * N - 2, N * N - 1};
    static const double errors[][2] = {{2e-4, 4e-13}, {5e-6, 1e-14}};
    for (size_t op = 0; op < 2; op++)
        for (size_t type = 0; type < 2; type++) {
            Direct *direct = direct_new("pairs", N, (const char *[]){ops[op], types[type]});
            direct_fill(direct, 3);
            direct_run(direct, "tuned", 1);
            for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
                assert_element_is_checked(direct, RESULTS, places[i], errors[op][type]);
            direct_free(direct);
        }
}

TEST(a_transposed_result_fails)
{
    enum { N = 70 };
    for (size_t op = 0; op < 2; op++) {
        Direct *direct = direct_new("pairs", N, (const char *[]){ops[op], "f32"});
        direct_fill(direct, 4);
        direct_run(direct, "plain", 1);
        float(*results)[N] = direct->buffers[RESULTS];
        for (size_t x = 0; x < N; x++)
            for (size_t y = 0; y < x; y++)
                results[x][y] = results[y][x];
        assert_mentions(verdict(direct), "results[1][0]");
        direct_free(direct);
    }
}

TEST(rows_with_a_large_offset_keep_their_deviation)
{
    enum { N = 40 };
    static const double offsets[] = {1e3, 1e8};
    for (size_t type = 0; type < 2; type++) {
        Direct *direct = direct_new("pairs", N, (const char *[]){"std", types[type]});
        for (uint64_t i = 0; i < (uint64_t)N * N; i++)
            set_element(direct, ROWS, i, offsets[type] + (double)(i % 2));
        // The terms are c^3 and (c + 1)^3 by turns.
        double half_step = (3 * offsets[type] * (offsets[type] + 1) + 1) / 2;
        for (int tuned = 0; tuned < 2; tuned++) {
            direct_run(direct, tuned ? "tuned" : "plain", 1);
            assert_near(element(direct, RESULTS, 1) / half_step, sqrt(N / (N - 1.0)), 1e-6);
            assert_null(verdict(direct));
        }
        memset(direct->buffers[RESULTS], 0, direct->shape.buffers[RESULTS].bytes);
        assert_mentions(verdict(direct), "results[0][1] is 0");
        direct_free(direct);
    }
}

// Its first row is mostly zeros, whose few terms leave the check itself little room for error.
TEST(long_rows_pass_in_f64)
{
    static const uint64_t sizes[] = {832, 833, 2051};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        Direct *direct = direct_new("pairs", sizes[i], (const char *[]){"std", "f64"});
        direct_fill(direct, 5);
        direct_run(direct, "tuned", 1);
        assert_null(verdict(direct));
        direct_free(direct);
    }
}

// Only the factors are rounded, as by tensor cores.
static float std_by_products(const float *x, const float *y, uint64_t n, bool in_tf32)
{
    double sum = 0;
    double squares = 0;
    for (uint64_t i = 0; i < n; i++) {
        float factors[] = {x[i] * x[i], y[i], x[i] * x[i] * (x[i] * x[i]), y[i] * y[i]};
        for (size_t j = 0; in_tf32 && j < G_N_ELEMENTS(factors); j++)
            factors[j] = to_tf32(factors[j]);
        sum += (double)factors[0] * factors[1];
        squares += (double)factors[2] * factors[3];
    }
    return (float)sqrt((squares - sum * sum / (double)n) / (double)(n - 1));
}

// In long rows TF32's errors average out, so it is the short row that must show them.
TEST(tf32_fails_as_f32)
{
    enum { N = 2000 };
    Direct *direct = direct_new("pairs", N, (const char *[]){"std", "f32"});
    const float *rows = direct->buffers[ROWS];
    direct_fill(direct, 5);
    direct_run(direct, "tuned", 1);
    for (int in_tf32 = 0; in_tf32 < 2; in_tf32++) {
        for (uint64_t y = 1; y < N; y++)
            set_element(direct, RESULTS, y, std_by_products(rows, rows + y * N, N, in_tf32));
        assert_int_equal(verdict(direct) != NULL, in_tf32);
    }
    direct_free(direct);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answers),
        cmocka_unit_test(one_wrong_element_fails),
        cmocka_unit_test(a_transposed_result_fails),
        cmocka_unit_test(rows_with_a_large_offset_keep_their_deviation),
        cmocka_unit_test(long_rows_pass_in_f64),
        cmocka_unit_test(tf32_fails_as_f32),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
