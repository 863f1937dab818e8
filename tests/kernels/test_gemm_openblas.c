// How gemm loads OpenBLAS and runs its threads, in a process where OpenBLAS misjudges the CPU.
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include "common/simd.h"
#include "support/matrix_tests.h"

// Replaces the C library's. An OpenBLAS that is told nothing then takes the CPU for a Prescott.
__attribute__((visibility("default"))) char *getenv(const char *name)
{
    size_t length = strlen(name);
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    bool misleads = strcmp(name, "OPENBLAS_CORETYPE") == 0 && simd_supported() > SIMD_PORTABLE;
    return misleads ? "Prescott" : NULL;
}

static Direct *load_gemm(void)
{
    // The module must see no choice, so it is set to nothing; the module hides that from OpenBLAS.
    setenv("OPENBLAS_CORETYPE", "", 1);
    return direct_new("gemm", 512, (const char *[]){"f32", "auto", "auto", "auto"});
}

// Counts this process's threads, each of which must be allowed on every CPU.
static uint32_t count_threads(void)
{
    cpu_set_t all;
    uint32_t count = 0;
    g_autoptr(GDir) tasks = g_dir_open("/proc/self/task", 0, NULL);
    sched_getaffinity(0, sizeof all, &all);
    for (const char *name; (name = g_dir_read_name(tasks)); count++) {
        cpu_set_t own = all;
        sched_getaffinity((pid_t)strtol(name, NULL, 10), sizeof own, &own);
        assert_true(CPU_EQUAL(&own, &all));
    }
    return count;
}

// A thread that has ended stays listed for a moment.
static void assert_threads(uint32_t count)
{
    for (int tries = 0; tries < 1000 && count_threads() > count; tries++)
        g_usleep(1000);
    assert_int_equal(count_threads(), count);
}

TEST(a_wrong_detection_is_corrected)
{
    if (simd_supported() == SIMD_PORTABLE)
        skip();
    Direct *direct = load_gemm();
    const char *libraries = direct->module.description.libraries;
    assert_mentions(libraries, "it detected Prescott");
    assert_mentions(libraries,
                    simd_supported() == SIMD_AVX512 ? "SkylakeX kernels" : "Haswell kernels");
    assert_string_equal(getenv("OPENBLAS_CORETYPE"), "");
    direct_free(direct);
}

TEST(a_case_has_its_own_threads_and_leaves_none)
{
    static const uint32_t counts[] = {4, 1, 2, 3};
    Direct *direct = load_gemm();
    const gx_variant *tuned = module_variant(&direct->module, &(Case){.variant = "tuned"});
    assert_threads(1);
    omp_set_num_threads(1);
    direct_fill(direct, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        direct->call.threads = counts[i];
        assert_null(tuned->setup(&direct->call));
        assert_null(direct->call.flag);
        omp_set_num_threads(1); // as the runner does after a check
        assert_null(tuned->run(&direct->call));
        assert_threads(counts[i]);
        tuned->teardown(&direct->call);
        omp_pause_resource_all(omp_pause_soft);
        assert_threads(1);
        assert_null(verdict(direct));
    }
    direct_free(direct);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_detection_is_corrected),
        cmocka_unit_test(a_case_has_its_own_threads_and_leaves_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
