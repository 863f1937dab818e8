#include "measure/guards/pace.h"
#include "support/unit.h"

enum { LAPS = 200 };

static void fill_level(double *laps_s, size_t from, size_t to, double level_s)
{
    for (size_t i = from; i < to; i++)
        laps_s[i] = level_s * (1 + 0.01 * (double)(i * 7 % 5));
}

TEST(odd_laps_are_counted_with_what_they_add)
{
    double laps_s[LAPS];
    fill_level(laps_s, 0, LAPS, 1);
    assert_false(pace_is_uneven(pace_oddness(laps_s, LAPS)));
    for (size_t i = 5; i < LAPS; i += 10)
        laps_s[i] = 11;
    Oddness oddness = pace_oddness(laps_s, LAPS);
    assert_true(pace_is_uneven(oddness));
    assert_int_equal(oddness.episodes, LAPS / 10);
    assert_near(oddness.spacing, 10, 1e-9);
    assert_near(oddness.shift, 1, 0.05);
}

TEST(a_slow_stretch_is_one_episode)
{
    double laps_s[LAPS];
    fill_level(laps_s, 0, LAPS, 1);
    fill_level(laps_s, 50, 90, 3);
    assert_int_equal(pace_oddness(laps_s, LAPS).episodes, 1);
}

TEST(what_the_host_took_is_not_the_codes)
{
    double laps_s[] = {1, 1, 9, 1, 9, 1, 2};
    pace_discount(laps_s, (double[]){0, 0, 8, 0, 1, 0, 5}, 7);
    assert_memory_equal(laps_s, ((double[]){1, 1, 1, 1, 8, 1, 1}), sizeof laps_s);
}

TEST(a_slope_rises_and_a_step_does_not)
{
    double laps_s[LAPS];
    for (size_t i = 0; i < LAPS; i++)
        laps_s[i] = 1 + 0.005 * (double)i;
    assert_true(pace_may_rise(laps_s, LAPS) && pace_rises(laps_s, LAPS));
    for (size_t step = 20; step < LAPS; step += 20) {
        fill_level(laps_s, 0, step, 1);
        fill_level(laps_s, step, LAPS, 2);
        assert_false(pace_rises(laps_s, LAPS));
    }
}

TEST(a_slow_start_ends_where_the_laps_reach_their_level)
{
    double laps_s[LAPS];
    fill_level(laps_s, 0, 60, 3);
    fill_level(laps_s, 60, LAPS, 1);
    assert_near(pace_last_level_s(laps_s, LAPS), 1.02, 0.011);
    assert_in_range(pace_laps_to_level(laps_s, LAPS), 60, 65);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(odd_laps_are_counted_with_what_they_add),
        cmocka_unit_test(a_slow_stretch_is_one_episode),
        cmocka_unit_test(what_the_host_took_is_not_the_codes),
        cmocka_unit_test(a_slope_rises_and_a_step_does_not),
        cmocka_unit_test(a_slow_start_ends_where_the_laps_reach_their_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
