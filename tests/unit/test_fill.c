#include <omp.h>

#include "measure/fill.h"
#include "support/unit.h"

enum { COUNT = 1 << 16 };

typedef struct {
    long double least, most, mean, deviation;
} Spread;

static void *filled(uint32_t type, Fill fill, double min, double max, uint64_t seed)
{
    BoundBuffer buffer = {{.type = type, .count = COUNT}, fill, min, max};
    void *elements = g_malloc(COUNT * gx_type_bytes(type));
    assert_null(fill_buffer(&buffer, elements, seed));
    return elements;
}

static long double element(const void *elements, uint32_t type, size_t index)
{
    switch (type) {
    case GX_I8:
        return ((const int8_t *)elements)[index];
    case GX_U8:
        return ((const uint8_t *)elements)[index];
    case GX_I16:
        return ((const int16_t *)elements)[index];
    case GX_U16:
        return ((const uint16_t *)elements)[index];
    case GX_I32:
        return ((const int32_t *)elements)[index];
    case GX_U32:
        return ((const uint32_t *)elements)[index];
    case GX_I64:
        return ((const int64_t *)elements)[index];
    case GX_U64:
        return ((const uint64_t *)elements)[index];
    case GX_F32:
        return ((const float *)elements)[index];
    default:
        return ((const double *)elements)[index];
    }
}

static Spread spread_of(uint32_t type, Fill fill, double min, double max)
{
    g_autofree void *elements = filled(type, fill, min, max, 1);
    Spread spread = {INFINITY, -INFINITY};
    long double squares = 0;
    for (size_t i = 0; i < COUNT; i++) {
        long double value = element(elements, type, i);
        spread.least = fminl(spread.least, value);
        spread.most = fmaxl(spread.most, value);
        spread.mean += value / COUNT;
        squares += value * value / COUNT;
    }
    spread.deviation = sqrtl(squares - spread.mean * spread.mean);
    return spread;
}

static void assert_spans(Spread spread, double least, double most, double within)
{
    assert_near((double)spread.least, least, within);
    assert_near((double)spread.most, most, within);
}

TEST(uniform_integers_cover_their_type_or_their_limits)
{
    for (uint32_t type = GX_I8; type <= GX_U64; type++) {
        assert_spans(spread_of(type, FILL_UNIFORM, NAN, NAN), type_min(type), type_max(type),
                     type_max(type) / 1000);
        assert_spans(spread_of(type, FILL_UNIFORM, NAN, 9), 0, 9, 0);
        assert_spans(spread_of(type, FILL_UNIFORM, 5, 5), 5, 5, 0);
        assert_near((double)spread_of(type, FILL_UNIFORM, 3, 6).mean, 4.5, 0.03);
    }
    assert_spans(spread_of(GX_I64, FILL_UNIFORM, -7, -2), -7, -2, 0);
    assert_spans(spread_of(GX_I8, FILL_UNIFORM, NAN, -100), -128, -100, 0);
    assert_spans(spread_of(GX_U8, FILL_UNIFORM, 250, NAN), 250, 255, 0);
}

TEST(uniform_floats_stop_short_of_their_max)
{
    for (uint32_t type = GX_F32; type <= GX_F64; type++) {
        assert_spans(spread_of(type, FILL_UNIFORM, NAN, NAN), 0, 1, 1e-3);
        assert_spans(spread_of(type, FILL_UNIFORM, -3, 5), -3, 5, 1e-2);
        assert_spans(spread_of(type, FILL_UNIFORM, 2, 2), 2, 2, 0);
    }
    assert_spans(spread_of(GX_F32, FILL_UNIFORM, 0x1p23, 0x1p23 + 4), 0x1p23, 0x1p23 + 3, 0);
}

TEST(normal_is_standard_and_cut_off)
{
    Spread spread = spread_of(GX_F64, FILL_NORMAL, NAN, NAN);
    assert_near((double)spread.mean, 0, 0.02);
    assert_near((double)spread.deviation, 1, 0.02);
    assert_spans(spread_of(GX_F32, FILL_NORMAL, -1, 0.5), -1, 0.5, 0);
    assert_spans(spread_of(GX_I16, FILL_NORMAL, -2, 2), -2, 2, 0);
    assert_spans(spread_of(GX_U8, FILL_NORMAL, NAN, 2), 0, 2, 0);
}

TEST(iota_starts_again_after_its_max)
{
    for (uint32_t type = GX_I8; type <= GX_F64; type++) {
        g_autofree void *limited = filled(type, FILL_IOTA, 3, 7, 1);
        for (size_t i = 0; i < COUNT; i++)
            assert_near((double)element(limited, type, i), (double)(3 + i % 5), 0);
        assert_spans(spread_of(type, FILL_IOTA, NAN, NAN), 0, fmin(COUNT - 1, type_max(type)), 0);
    }
}

TEST(a_constant_is_exact)
{
    for (uint32_t type = GX_I8; type <= GX_F64; type++)
        assert_spans(spread_of(type, FILL_CONSTANT, 100, NAN), 100, 100, 0);
    assert_spans(spread_of(GX_I64, FILL_CONSTANT, 1 - 0x1p53, NAN), 1 - 0x1p53, 1 - 0x1p53, 0);
    assert_spans(spread_of(GX_U32, FILL_CONSTANT, UINT32_MAX, NAN), UINT32_MAX, UINT32_MAX, 0);
}

TEST(the_seed_alone_decides)
{
    omp_set_num_threads(3);
    g_autofree void *by_three = filled(GX_U8, FILL_UNIFORM, NAN, NAN, 1);
    omp_set_num_threads(1);
    g_autofree void *by_one = filled(GX_U8, FILL_UNIFORM, NAN, NAN, 1);
    g_autofree void *other = filled(GX_U8, FILL_UNIFORM, NAN, NAN, 2);
    assert_memory_equal(by_one, by_three, COUNT);
    assert_true(memcmp(by_one, other, COUNT) != 0);
}

TEST(a_file_that_has_shrunk_is_reported)
{
    float one = 0;
    BoundBuffer buffer = {{.type = GX_F32, .count = 1}, FILL_FILE, .file = {"/dev/null", 0, 1}};
    assert_mentions(fill_buffer(&buffer, &one, 1), "can no longer be read whole");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniform_integers_cover_their_type_or_their_limits),
        cmocka_unit_test(uniform_floats_stop_short_of_their_max),
        cmocka_unit_test(normal_is_standard_and_cut_off),
        cmocka_unit_test(iota_starts_again_after_its_max),
        cmocka_unit_test(a_constant_is_exact),
        cmocka_unit_test(the_seed_alone_decides),
        cmocka_unit_test(a_file_that_has_shrunk_is_reported),
    };
    omp_set_num_threads(1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
