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
    assert_null(load_flags(start, (LoadReading){1, 15.9, 16, 0.1}, 16).words);
    assert_string_equal(load_flags(start, (LoadReading){1, 15, 16, 0}, 16).words, "cpu-load");
    assert_string_equal(load_flags(start, (LoadReading){1, 14, 14, 2}, 16).words, "cpu-steal");
    assert_null(load_flags(start, (LoadReading){0.05, 0, 0.8, 0}, 16).words);
}

TEST(a_quota_gets_the_idlest_cpus_in_a_row)
{
    g_autoptr(GArray) cpus =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), (int[]){0, 2, 4, 1, 3}, 5);
    const char *before = "cpu\ncpu0 0\ncpu1 900\ncpu2 0\ncpu3 0\ncpu4 0\n";
    const char *after = "cpu\ncpu0 6\ncpu1 900\ncpu2 3\ncpu3 2\ncpu4 1\n";
    assert_int_equal(load_idlest(before, after, cpus, 5, 2), 2);
    assert_int_equal(load_idlest(before, after, cpus, 3, 2), 1);
    unsigned chosen = 0;
    for (int i = 0; i < 200; i++)
        chosen |= 1U << load_idlest(before, before, cpus, 5, 2);
    assert_int_equal(chosen, 0xF);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_its_own_cpus_are_counted),
        cmocka_unit_test(one_busy_neighbour_among_sixteen_cores_is_seen),
        cmocka_unit_test(a_quota_gets_the_idlest_cpus_in_a_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
