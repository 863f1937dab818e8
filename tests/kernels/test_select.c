#include "support/direct.h"

enum { VALUES, COUNT, KEPT };

static uint64_t count_of(const Direct *direct)
{
    return *(const uint64_t *)direct->buffers[COUNT];
}

static void assert_kept(const Direct *direct, const int32_t *kept, uint64_t count)
{
    assert_int_equal(count_of(direct), count);
    assert_memory_equal(direct->buffers[KEPT], kept, count * sizeof *kept);
}

// The pattern is repeated, so that it reaches the vector code and every thread.
TEST(known_answer)
{
    enum { LIMIT = 1 << 29, REPEATS = 100, TESTED = 7 * REPEATS, PASSING = 4 * REPEATS };
    static const int32_t values[] = {9, LIMIT, LIMIT - 1, 0, LIMIT + 1, 2 * LIMIT - 1, 4};
    static const int32_t passing[] = {9, LIMIT - 1, 0, 4};
    int32_t kept[PASSING];
    Direct *direct = direct_new("select", TESTED, (const char *[]){"0.5"});
    for (size_t i = 0; i < REPEATS; i++) {
        memcpy((char *)direct->buffers[VALUES] + i * sizeof values, values, sizeof values);
        memcpy((char *)kept + i * sizeof passing, passing, sizeof passing);
    }
    direct_reference(direct);
    assert_kept(direct, kept, PASSING);
    direct_run(direct, "plain", 1);
    assert_kept(direct, kept, PASSING);
    for (uint32_t threads = 1; threads <= 3; threads++) {
        direct_run(direct, "tuned", threads);
        assert_kept(direct, kept, PASSING);
    }
    direct_free(direct);
}

static double fraction_kept(const char *keep)
{
    Direct *direct = direct_new("select", 1000000, &keep);
    direct_fill(direct, 7);
    direct_reference(direct);
    double fraction = (double)count_of(direct) / 1e6;
    direct_free(direct);
    return fraction;
}

TEST(keep_is_the_fraction_kept)
{
    assert_near(fraction_kept("0"), 0, 0);
    assert_near(fraction_kept("0.1"), 0.1, 0.002);
    assert_near(fraction_kept("0.5"), 0.5, 0.003);
    assert_near(fraction_kept("1"), 1, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answer),
        cmocka_unit_test(keep_is_the_fraction_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
