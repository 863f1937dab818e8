#include "record/round.h"
#include "support/unit.h"
#include "sweep/host_load.h"

TEST(only_its_own_cpus_are_counted)
{
    g_autoptr(GArray) cpus =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), (int[]){0, 10}, 2);
    LoadReading reading = load_read("cpu  9 9 9 9 9 9 9 9 0 0\n"
                                    "cpu0 100 1 2 5000 70 3 4 30 0 0\n"
                                    "cpu1 7777 0 0 0 0 0 0 7777 0 0\n"
                                    "cpu10 200 0 0 0 0 0 0 20 0 0\nintr 1\n",
                                    cpus, 0, 0);
    assert_near(reading.busy_s, 3.1, 1e-9);
    assert_near(reading.stolen_s, 0.5, 1e-9);
}

TEST(one_busy_neighbour_among_sixteen_cores_is_seen)
{
    LoadReading start = {0};
    assert_null(load_flags(start, (LoadReading){1, 15.9, 16, 0.1}, 16, 16).words);
    assert_string_equal(load_flags(start, (LoadReading){1, 15, 16, 0}, 16, 16).words, "cpu-load");
    assert_string_equal(load_flags(start, (LoadReading){1, 14, 14, 2}, 16, 16).words, "cpu-steal");
    assert_null(load_flags(start, (LoadReading){0.05, 0, 0.8, 0}, 16, 16).words);
}

TEST(neighbours_may_use_the_cores_beyond_a_quota)
{
    assert_null(load_flags((LoadReading){0}, (LoadReading){1, 2, 40, 0}, 64, 2).words);
    assert_non_null(load_flags((LoadReading){0}, (LoadReading){1, 1, 64, 0}, 64, 2).words);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_its_own_cpus_are_counted),
        cmocka_unit_test(one_busy_neighbour_among_sixteen_cores_is_seen),
        cmocka_unit_test(neighbours_may_use_the_cores_beyond_a_quota),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
