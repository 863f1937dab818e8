#include <glib.h>
#include <math.h>

#include "record/type.h"
#include "support/unit.h"

static const uint32_t halves[] = {GX_F16, GX_BF16};

TEST(known_values_have_their_bits)
{
    assert_int_equal(half_from_float(GX_F16, 1), 0x3C00);
    assert_int_equal(half_from_float(GX_F16, -65504), 0xFBFF);
    assert_int_equal(half_from_float(GX_F16, 65520), 0x7C00);
    assert_int_equal(half_from_float(GX_F16, 0x1p-24F), 1);
    assert_int_equal(half_from_float(GX_BF16, 1), 0x3F80);
    assert_int_equal(half_from_float(GX_BF16, 3.140625F), 0x4049);
    assert_true(type_max(GX_F16) == 65504);
}

TEST(every_half_survives_being_a_float)
{
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++)
        for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
            float value = half_to_float(halves[i], (uint16_t)bits);
            uint16_t again = half_from_float(halves[i], value);
            assert_true(isnan(value) ? isnan(half_to_float(halves[i], again)) : again == bits);
        }
}

TEST(floats_round_to_the_nearest_half_and_ties_to_even)
{
    for (size_t i = 0; i < G_N_ELEMENTS(halves); i++)
        for (uint16_t low = 0; half_to_float(halves[i], low) < type_max(halves[i]); low++) {
            float below = half_to_float(halves[i], low);
            float tie = below + (half_to_float(halves[i], low + 1) - below) / 2;
            assert_int_equal(half_from_float(halves[i], nextafterf(tie, 0)), low);
            assert_int_equal(half_from_float(halves[i], tie), low + low % 2);
            assert_int_equal(half_from_float(halves[i], nextafterf(tie, INFINITY)), low + 1);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values_have_their_bits),
        cmocka_unit_test(every_half_survives_being_a_float),
        cmocka_unit_test(floats_round_to_the_nearest_half_and_ties_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
