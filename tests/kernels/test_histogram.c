#include "support/direct.h"

enum { KEYS, COUNTS };

TEST(known_answer)
{
    static const uint8_t keys[] = {3, 0, 3, 1, 3, 0, 3};
    static const uint64_t counts[] = {2, 1, 0, 4};
    Direct *direct = direct_new("histogram", sizeof keys, (const char *[]){"4", "auto", "uniform"});
    memcpy(direct->buffers[KEYS], keys, sizeof keys);
    direct_reference(direct);
    assert_memory_equal(direct->buffers[COUNTS], counts, sizeof counts);
    direct_run(direct, "plain", 1);
    assert_memory_equal(direct->buffers[COUNTS], counts, sizeof counts);
    direct_run(direct, "tuned", 3);
    assert_memory_equal(direct->buffers[COUNTS], counts, sizeof counts);
    direct_free(direct);
}

// The share of a million keys that falls in bins [first, end).
static double share_in(const char *bins, const char *distribution, uint64_t first, uint64_t end)
{
    Direct *direct = direct_new("histogram", 1000000, (const char *[]){bins, "auto", distribution});
    direct_fill(direct, 7);
    direct_reference(direct);
    uint64_t count = 0;
    for (uint64_t bin = first; bin < end; bin++)
        count += ((const uint64_t *)direct->buffers[COUNTS])[bin];
    direct_free(direct);
    return (double)count / 1e6;
}

TEST(distributions_are_as_described)
{
    assert_near(share_in("256", "uniform", 0, 64), 0.25, 0.003);
    assert_near(share_in("256", "uniform", 255, 256), 1.0 / 256, 0.0005);
    assert_near(share_in("4", "uniform", 3, 4), 0.25, 0.003);
    assert_near(share_in("1", "uniform", 0, 1), 1, 0);
    assert_near(share_in("3", "uniform", 2, 3), 1.0 / 3, 0.003);
    assert_near(share_in("1048576", "uniform", 1 << 19, 1 << 20), 0.5, 0.003);
    assert_near(share_in("65536", "skewed", 0, 256), 0.5, 0.003);
    assert_near(fabs(share_in("2", "constant", 0, 1) - 0.5), 0.5, 0);
}

TEST(the_default_type_is_the_narrowest)
{
    static const struct {
        const char *bins;
        uint32_t type;
    } cases[] = {{"256", GX_U8}, {"257", GX_U16}, {"65536", GX_U16}, {"65537", GX_U32}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Direct *direct =
            direct_new("histogram", 1, (const char *[]){cases[i].bins, "auto", "uniform"});
        assert_int_equal(direct->shape.buffers[KEYS].declared.type, cases[i].type);
        direct_free(direct);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_answer),
        cmocka_unit_test(distributions_are_as_described),
        cmocka_unit_test(the_default_type_is_the_narrowest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
