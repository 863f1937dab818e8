#include "measure/elements.h"
#include "support/unit.h"

static const char *compare_doubles_with(gx_buffer buffer, double got, double want)
{
    buffer.name = "y";
    buffer.type = GX_F64;
    return compare_elements(&buffer, (double[]){1, got}, (double[]){1, want}, 2, 0);
}

TEST(a_mismatch_names_the_first_element_and_the_count)
{
    gx_buffer buffer = {.name = "y", .type = GX_I16};
    assert_string_equal(
        compare_elements(&buffer, (int16_t[]){1, -2, 3, 4}, (int16_t[]){1, 2, 3, 5}, 4, 0),
        "y[1] is -2, not 2; 2 of 4 elements wrong");
}

TEST(the_tolerance_scales_with_the_outputs_rms)
{
    assert_null(compare_doubles_with((gx_buffer){0}, 5e-13, 0));
    assert_non_null(compare_doubles_with((gx_buffer){0}, 1e-12, 0));
    assert_null(compare_doubles_with((gx_buffer){.tolerance = 1e-3}, 1.0019, 1));
    assert_non_null(compare_doubles_with((gx_buffer){.tolerance = 1e-3}, 1.0021, 1));
    assert_non_null(compare_doubles_with((gx_buffer){0}, 1e299, 1e300));
}

TEST(absolute_and_relative_tolerances)
{
    assert_null(compare_doubles_with((gx_buffer){.abs_tol = 1, .rel_tol = 0.1}, 110.9, 100));
    assert_non_null(compare_doubles_with((gx_buffer){.abs_tol = 1, .rel_tol = 0.1}, 111.1, 100));
}

TEST(nan_never_passes_and_an_infinity_only_as_itself)
{
    assert_non_null(compare_doubles_with((gx_buffer){0}, NAN, NAN));
    assert_non_null(compare_doubles_with((gx_buffer){0}, 1, NAN));
    assert_non_null(compare_doubles_with((gx_buffer){0}, 1, INFINITY));
    assert_null(compare_doubles_with((gx_buffer){0}, INFINITY, INFINITY));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mismatch_names_the_first_element_and_the_count),
        cmocka_unit_test(the_tolerance_scales_with_the_outputs_rms),
        cmocka_unit_test(absolute_and_relative_tolerances),
        cmocka_unit_test(nan_never_passes_and_an_infinity_only_as_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
