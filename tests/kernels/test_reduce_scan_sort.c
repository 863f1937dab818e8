// The three workloads on arrays of numbers: their answers, and what their checks catch.
#include "base/files.h"
#include "common/numbers.h"
#include "support/direct.h"

static Direct *numbers_new(const char *workload, NumberType type, uint64_t size)
{
    return direct_new(workload, size, &number_type_names[type]);
}

// With random inputs, and the right outputs.
static Direct *numbers_solved(const char *workload, NumberType type, uint64_t size)
{
    Direct *direct = numbers_new(workload, type, size);
    direct_fill(direct, 7);
    direct_run(direct, "plain", 1);
    return direct;
}

static const char *verdict(const Direct *direct)
{
    return direct->module.workload.check(&direct->call, &direct->call);
}

static void set_number(Direct *direct, int buffer, uint64_t index, double value)
{
    void *numbers = direct->buffers[buffer];
    NumberType type = number_type(direct->call.point);
    if (type == NUMBER_I32)
        ((int32_t *)numbers)[index] = (int32_t)value;
    else if (type == NUMBER_I64)
        ((int64_t *)numbers)[index] = (int64_t)value;
    else if (type == NUMBER_F32)
        ((float *)numbers)[index] = (float)value;
    else
        ((double *)numbers)[index] = value;
}

static double output_at(const Direct *direct, uint64_t index)
{
    const void *output = direct->buffers[BUFFER_OUTPUT];
    NumberType type = number_type(direct->call.point);
    return number_is_real(type) ? real_at(output, type, index)
                                : (double)whole_at(output, type, index);
}

// Adds `error` to a real output, and flips the lowest bit of an integer.
static void spoil_output(Direct *direct, uint64_t index, double error)
{
    NumberType type = number_type(direct->call.point);
    if (number_is_real(type))
        set_number(direct, BUFFER_OUTPUT, index, output_at(direct, index) + error);
    else
        ((char *)direct->buffers[BUFFER_OUTPUT])[index * number_bytes(type)] ^= 1;
}

// In every type, both variants must give `output`, and the check must pass it.
static void assert_answer(const char *workload, const double *input, uint64_t size,
                          const double *output)
{
    for (NumberType type = 0; type < NUMBER_TYPES; type++) {
        Direct *direct = numbers_new(workload, type, size);
        for (uint64_t i = 0; i < size; i++)
            set_number(direct, BUFFER_INPUT, i, input[i]);
        for (uint32_t threads = 0; threads <= 3; threads++) {
            direct_run(direct, threads ? "tuned" : "plain", threads);
            for (uint64_t i = 0; i < direct->shape.buffers[BUFFER_OUTPUT].declared.count; i++)
                assert_near(output_at(direct, i), output[i], 0);
            assert_null(verdict(direct));
        }
        direct_free(direct);
    }
}

TEST(reduce_known_answer)
{
    double input[1000];
    for (int i = 0; i < 1000; i++)
        input[i] = i - 600;
    assert_answer("reduce", input, 1000, (double[]){-100500});
}

TEST(reduce_integers_wrap)
{
    Direct *direct = numbers_new("reduce", NUMBER_I32, 2);
    memcpy(direct->buffers[BUFFER_INPUT], (int32_t[]){INT32_MAX, 2}, 2 * sizeof(int32_t));
    direct_run(direct, "tuned", 1);
    assert_near(output_at(direct, 0), INT32_MIN + 1, 0);
    assert_null(verdict(direct));
    direct_free(direct);
}

TEST(reduce_a_slightly_wrong_sum_fails)
{
    static const double errors[NUMBER_TYPES] = {[NUMBER_F32] = 0.01, [NUMBER_F64] = 1e-9};
    for (NumberType type = 0; type < NUMBER_TYPES; type++) {
        Direct *direct = numbers_solved("reduce", type, 1000000);
        assert_null(verdict(direct));
        spoil_output(direct, 0, errors[type]);
        assert_mentions(verdict(direct), "the sum of the first 1000000 is");
        direct_free(direct);
    }
}

TEST(reduce_nan_fails)
{
    Direct *direct = numbers_solved("reduce", NUMBER_F32, 10);
    spoil_output(direct, 0, NAN);
    assert_mentions(verdict(direct), "nan");
    direct_free(direct);
}

enum { SCAN_SIZE = 1000003 };

// The sums of the odd numbers are the squares.
TEST(scan_known_answer)
{
    double input[1000];
    double squares[1000];
    for (int i = 0; i < 1000; i++) {
        input[i] = -(2 * i + 1);
        squares[i] = -(i + 1) * (i + 1);
    }
    assert_answer("scan", input, 1000, squares);
}

static void assert_caught(NumberType type, uint64_t index, double error, const char *reason)
{
    Direct *direct = numbers_solved("scan", type, SCAN_SIZE);
    assert_null(verdict(direct));
    spoil_output(direct, index, error);
    assert_mentions(verdict(direct), reason);
    direct_free(direct);
}

TEST(scan_one_wrong_sum_fails_wherever_it_is)
{
    for (NumberType type = 0; type < NUMBER_TYPES; type++) {
        double error = type == NUMBER_F32 ? 0.01 : 1e-9;
        assert_caught(type, 0, error / 100, "the first 1 is");
        assert_caught(type, 499999, NAN, "the first 500000 is");
        assert_caught(type, SCAN_SIZE - 1, -error, "the first 1000003 is");
    }
}

TEST(scan_one_running_float_is_not_accurate_enough)
{
    enum { LONG_SIZE = 1 << 24 };
    Direct *direct = numbers_solved("scan", NUMBER_F32, LONG_SIZE);
    assert_null(verdict(direct));
    float sum = 0;
    for (uint64_t i = 0; i < LONG_SIZE; i++) {
        sum += ((const float *)direct->buffers[BUFFER_INPUT])[i];
        set_number(direct, BUFFER_OUTPUT, i, sum);
    }
    assert_mentions(verdict(direct), "the sum of the first");
    direct_free(direct);
}

static void require_sort(void)
{
    char *module = program_file("../kernels/sort.so");
    bool was_built = g_file_test(module, G_FILE_TEST_EXISTS);
    g_free(module);
    if (!was_built)
        skip();
}

enum { SORT_SIZE = 200000 };

TEST(sort_known_answer)
{
    require_sort();
    assert_answer("sort", (double[]){3, -1, 4, -1, -5, 9, 0}, 7,
                  (double[]){-5, -1, -1, 0, 3, 4, 9});
}

// Pivots are then equal, and most buckets empty.
TEST(sort_few_distinct_keys)
{
    require_sort();
    g_autofree double *input = g_new(double, SORT_SIZE);
    g_autofree double *sorted = g_new(double, SORT_SIZE);
    for (int distinct = 1; distinct <= 4; distinct *= 2) {
        for (int i = 0; i < SORT_SIZE; i++) {
            int rank = i / (SORT_SIZE / distinct);
            input[i] = -(i % distinct);
            sorted[i] = rank + 1 - distinct;
        }
        assert_answer("sort", input, SORT_SIZE, sorted);
    }
}

TEST(sort_descending_keys)
{
    require_sort();
    g_autofree double *input = g_new(double, SORT_SIZE);
    g_autofree double *sorted = g_new(double, SORT_SIZE);
    for (int i = 0; i < SORT_SIZE; i++)
        input[SORT_SIZE - 1 - i] = sorted[i] = i - 1000;
    assert_answer("sort", input, SORT_SIZE, sorted);
}

TEST(sort_swapped_or_repeated_keys_fail)
{
    require_sort();
    for (NumberType type = 0; type < NUMBER_TYPES; type++) {
        Direct *direct = numbers_solved("sort", type, 1000);
        size_t bytes = number_bytes(type);
        char *last = (char *)direct->buffers[BUFFER_OUTPUT] + 999 * bytes;
        char greatest[8];
        assert_null(verdict(direct));
        memcpy(greatest, last, bytes);
        memcpy(last, last - bytes, bytes);
        assert_mentions(verdict(direct), "does not hold the input's keys");
        memcpy(last - bytes, greatest, bytes);
        assert_mentions(verdict(direct), "sorted[999] is out of order");
        direct_free(direct);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reduce_known_answer),
        cmocka_unit_test(reduce_integers_wrap),
        cmocka_unit_test(reduce_a_slightly_wrong_sum_fails),
        cmocka_unit_test(reduce_nan_fails),
        cmocka_unit_test(scan_known_answer),
        cmocka_unit_test(scan_one_wrong_sum_fails_wherever_it_is),
        cmocka_unit_test(scan_one_running_float_is_not_accurate_enough),
        cmocka_unit_test(sort_known_answer),
        cmocka_unit_test(sort_few_distinct_keys),
        cmocka_unit_test(sort_descending_keys),
        cmocka_unit_test(sort_swapped_or_repeated_keys_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
