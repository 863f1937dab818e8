#include "analyse/analysis.h"
#include "analyse/predict.h"
#include "base/statistics.h"
#include "base/text.h"
#include "support/made_up_run.h"
#include "support/unit.h"

enum { ROUNDS = 5 };

TEST(students_t_matches_the_tables)
{
    assert_near(student_t(0.95, 1), 12.706, 1e-3);
    assert_near(student_t(0.95, 2), 4.303, 1e-3);
    assert_near(student_t(0.95, 4), 2.776, 1e-3);
    assert_near(student_t(0.99, 9), 3.250, 1e-3);
    assert_near(student_t(0.95, 999), 1.962, 1e-3);
}

static void add_case(Run *run, uint32_t device, const char *variant, uint64_t size,
                     const double *times_s)
{
    Case item = {.point.size = size,
                 .device = device,
                 .variant = text_keep(variant),
                 .mode = device == GX_GPU ? MODE_RESIDENT : MODE_CPU};
    item.id = case_make_id(&item, run->workload, run->param_names);
    run_add_case(run, &item);
    for (uint32_t i = 0; i < ROUNDS; i++) {
        Round round = {
            .round = i + 1, .batch = i + 1, .median_s = times_s[i], .device_time_s = NAN};
        run_add_round(run, run->cases->len - 1, &round);
    }
}

static Result result_of(const Run *run, size_t index)
{
    g_autoptr(Analysis) analysis = analysis_new(run);
    const GArray *results = analysis->results;
    return g_array_index(results, Result, index);
}

TEST(the_midmean_weighs_two_states_and_ignores_a_stray)
{
    assert_near(midmean_of((double[]){8, 9, 8, 9, 8, 9, 8, 90}, 8), 8.5, 1e-12);
    assert_near(midmean_of((double[]){8, 9, 8, 9, 8, 9, 9, 90}, 8), 8.75, 1e-12);
    assert_near(midmean_of((double[]){1, 90, 8}, 3), 8, 1e-12);
}

TEST(a_time_is_the_geometric_mean_with_a_t_interval)
{
    g_autoptr(Run) run = empty_run(ROUNDS);
    add_case(run, GX_CPU, "a", 1, (double[]){1, 2, 4, 8, 16});
    Interval time_s = result_of(run, 0).time_s;
    double factor = pow(2, 2.776445 * sqrt(2.5 / 5));
    assert_near(time_s.value, 4, 1e-9);
    assert_near(time_s.lo, 4 / factor, 1e-5);
    assert_near(time_s.hi, 4 * factor, 1e-4);
}

TEST(drift_that_both_sides_share_cancels_in_the_speedup)
{
    g_autoptr(Run) run = empty_run(ROUNDS);
    add_case(run, GX_CPU, "a", 1, (double[]){3, 6, 12, 24, 48});
    add_case(run, GX_GPU, "b", 1, (double[]){1, 2, 4, 8, 16});
    assert_near(result_of(run, 1).speedup.lo, 3, 1e-9);
    assert_near(result_of(run, 1).speedup.hi, 3, 1e-9);
}

TEST(rounds_that_agree_by_luck_get_the_series_variance)
{
    g_autoptr(Run) run = empty_run(ROUNDS);
    add_case(run, GX_CPU, "a", 1, (double[]){1, 2, 4, 8, 16});
    add_case(run, GX_CPU, "a", 2, (double[]){4, 4, 4, 4, 4});
    add_case(run, GX_CPU, "a", 3, (double[]){16, 8, 4, 2, 1});
    assert_near(result_of(run, 1).time_s.hi, result_of(run, 0).time_s.hi, 1e-9);
}

static void add_noisy_case(Run *run, uint32_t device, const char *variant, uint64_t size,
                           GRand *random)
{
    double times_s[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++)
        times_s[i] = exp(0.05 * sqrt(-2 * log(1 - g_rand_double(random))) *
                         cos(2 * G_PI * g_rand_double(random)));
    add_case(run, device, variant, size, times_s);
}

// Taking each round's fastest of these four would put the mean 5% low.
TEST(the_best_of_equals_does_not_flatter)
{
    enum { SIZES = 1000 };
    g_autoptr(Run) run = empty_run(ROUNDS);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint64_t size = 1; size <= SIZES; size++) {
        add_noisy_case(run, GX_GPU, "g", size, random);
        for (int i = 0; i < 4; i++)
            add_noisy_case(run, GX_CPU, text_format("c%d", i), size, random);
    }
    g_autoptr(Analysis) analysis = analysis_new(run);
    const GArray *results = analysis->results;
    double log_sum = 0;
    size_t covered = 0;
    for (size_t i = 0; i < SIZES; i++) {
        Interval speedup = g_array_index(results, Result, 5 * i).speedup;
        log_sum += log(speedup.value);
        covered += speedup.lo <= 1 && 1 <= speedup.hi;
    }
    assert_near(log_sum / SIZES, 0, 0.004);
    assert_in_range(covered, 0.93 * SIZES, SIZES);
}

TEST(equal_variants_rarely_get_a_verdict)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    size_t trials_with_verdict = 0;
    for (int trial = 0; trial < 200; trial++) {
        g_autoptr(Run) run = empty_run(ROUNDS);
        for (uint64_t size = 1; size <= 11; size++) {
            add_noisy_case(run, GX_GPU, "g", size, random);
            add_noisy_case(run, GX_CPU, "c", size, random);
        }
        g_autoptr(Analysis) analysis = analysis_new(run);
        bool has_verdict =
            curve_crossing(analysis->curves[BY_MODE]->pdata[0], 0)->verdict != UNRESOLVED;
        trials_with_verdict += has_verdict;
    }
    assert_in_range(trials_with_verdict, 0, 10);
}

TEST(a_stall_at_a_small_size_skips_nothing)
{
    assert_false(prediction_is_firm((Timing){1, 1e-6}, (Timing){17, 4e-3}, 60));
    assert_false(prediction_is_firm((Timing){1, 4e-3}, (Timing){5, 12e-3}, 60));
    assert_true(prediction_is_firm((Timing){100, 2e-3}, (Timing){400, 32e-3}, 60));
    assert_true(prediction_is_firm((Timing){100, 9e-4}, (Timing){1000, 0.9}, 60));
    assert_near(predict_time((Timing){100, 9e-4}, (Timing){1000, 0.9}, 10000), 900, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(students_t_matches_the_tables),
        cmocka_unit_test(the_midmean_weighs_two_states_and_ignores_a_stray),
        cmocka_unit_test(a_time_is_the_geometric_mean_with_a_t_interval),
        cmocka_unit_test(drift_that_both_sides_share_cancels_in_the_speedup),
        cmocka_unit_test(rounds_that_agree_by_luck_get_the_series_variance),
        cmocka_unit_test(the_best_of_equals_does_not_flatter),
        cmocka_unit_test(equal_variants_rarely_get_a_verdict),
        cmocka_unit_test(a_stall_at_a_small_size_skips_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
