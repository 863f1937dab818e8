#include <ftw.h>

#include "device/host.h"
#include "support/unit.h"

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

// `files` is pairs of a path and its content, ended by NULL.
static char *make_root(const char *const *files)
{
    char *root = g_dir_make_tmp(NULL, NULL);
    for (; *files; files += 2) {
        g_autofree char *path = g_build_filename(root, files[0], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_mkdir_with_parents(folder, 0700);
        assert_true(g_file_set_contents(path, files[1], -1, NULL));
    }
    return root;
}

static Cpu describe(const char *const *files)
{
    g_autofree char *root = make_root(files);
    Cpu cpu = host_describe(root);
    nftw(root, remove_entry, 16, FTW_DEPTH);
    return cpu;
}

#define MEMINFO "proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n"

TEST(with_no_limits)
{
    g_autoptr(GArray) cpus = host_cpu_order("/");
    Cpu cpu = describe((const char *[]){
        MEMINFO, "proc/cpuinfo",
        "cpu family\t: 6\nmodel\t\t: 207\nmodel name\t: Intel(R) Xeon(R) Processor\n",
        "proc/self/cgroup", "0::/job\n", "sys/fs/cgroup/job/cpu.max", "max 100000\n",
        "sys/fs/cgroup/job/memory.max", "max\n", NULL});
    assert_string_equal(cpu.name, "Intel Xeon Processor (family 6, model 207)");
    assert_int_equal(cpu.cores, cpus->len);
    assert_int_equal(cpu.available_bytes, 8000 * 1024);
}

TEST(an_ancestors_limits_in_cgroup_version_2)
{
    Cpu cpu = describe((const char *[]){
        MEMINFO, "proc/self/cgroup", "0::/job/step\n", "sys/fs/cgroup/job/cpu.max",
        "150000 100000\n", "sys/fs/cgroup/job/step/memory.max", "9000\n",
        "sys/fs/cgroup/job/memory.max", "5000\n", "sys/fs/cgroup/job/memory.current", "3000\n",
        "sys/fs/cgroup/job/memory.stat", "inactive_file 700\nactive_file 300\n", NULL});
    assert_int_equal(cpu.cores, 1);
    assert_int_equal(cpu.available_bytes, 3000);
}

TEST(a_containers_limits_in_cgroup_version_1)
{
    Cpu cpu = describe((const char *[]){
        MEMINFO, "proc/self/cgroup", "4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n",
        "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n",
        "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n",
        "sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n",
        "sys/fs/cgroup/memory/memory.usage_in_bytes", "1000\n", NULL});
    assert_int_equal(cpu.cores, 1);
    assert_int_equal(cpu.available_bytes, 4000);
}

static bool cores_are_alike(const char *path, const char *content)
{
    g_autofree char *root = make_root((const char *[]){path, content, NULL});
    bool are_alike = host_cores_are_alike(root);
    nftw(root, remove_entry, 16, FTW_DEPTH);
    return are_alike;
}

TEST(cores_differ_if_they_have_clocks_or_memory_of_their_own)
{
    assert_true(cores_are_alike("sys/devices/system/node/has_cpu", "0\n"));
    assert_false(cores_are_alike("sys/devices/system/node/has_cpu", "0-1\n"));
    assert_false(
        cores_are_alike("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "ondemand\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_limits),
        cmocka_unit_test(an_ancestors_limits_in_cgroup_version_2),
        cmocka_unit_test(a_containers_limits_in_cgroup_version_1),
        cmocka_unit_test(cores_differ_if_they_have_clocks_or_memory_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
