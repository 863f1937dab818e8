#include "support/direct.h"

enum { STATES };

static void assert_all_give(uint64_t size, const char *lanes, const uint64_t *states, size_t bytes)
{
    static const char *const counters[] = {"i32", "i64"};
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++) {
        Direct *direct = direct_new("lcg", size, (const char *[]){counters[i], lanes});
        direct_reference(direct);
        assert_memory_equal(direct->buffers[STATES], states, bytes);
        direct_run(direct, "plain", 1);
        assert_memory_equal(direct->buffers[STATES], states, bytes);
        direct_run(direct, "tuned", 3);
        assert_memory_equal(direct->buffers[STATES], states, bytes);
        direct_free(direct);
    }
}

TEST(lanes_without_a_step_keep_their_seeds)
{
    static const uint64_t states[] = {1111111110, 1234567899, 3, 4};
    assert_all_give(2, "4", states, sizeof states);
}

// From Python's integers, after 1001, 1001 and 1000 steps.
TEST(the_first_lanes_take_the_steps_left_over)
{
    static const uint64_t states[] = {UINT64_C(17213485235167343070),
                                      UINT64_C(10106686810727792467),
                                      UINT64_C(18087134101420846971)};
    assert_all_give(3002, "3", states, sizeof states);
}

// From the sum of the geometric series, in Python's integers.
TEST(the_reference_jumps_far)
{
    Direct *direct = direct_new("lcg", (UINT64_C(1) << 40) + 12345, (const char *[]){"i64", "1"});
    direct_reference(direct);
    assert_int_equal(*(const uint64_t *)direct->buffers[STATES], UINT64_C(2946559877773130894));
    direct_free(direct);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lanes_without_a_step_keep_their_seeds),
        cmocka_unit_test(the_first_lanes_take_the_steps_left_over),
        cmocka_unit_test(the_reference_jumps_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
