#include <ftw.h>

#include "device/host.h"
#include "device/topology.h"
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
    g_autoptr(GArray) cpus = topology_allowed_cpus();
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

TEST(the_soft_limit_of_memory)
{
    Cpu cpu = describe((const char *[]){
        MEMINFO, "proc/self/cgroup", "0::/\n", "sys/fs/cgroup/memory.max", "9000\n",
        "sys/fs/cgroup/memory.high", "6000\n", "sys/fs/cgroup/memory.current", "1000\n", NULL});
    assert_int_equal(cpu.available_bytes, 5000);
}

static void append_cpus(GString *text, const GArray *cpus)
{
    for (guint i = 0; i < cpus->len; i++)
        g_string_append_printf(text, "%d", g_array_index(cpus, int, i));
}

// Of four CPUs: their order, how many are the best, those near the GPU, and its node.
static void assert_topology(const char *const *files, const char *expected)
{
    g_autofree char *root = make_root(files);
    g_autoptr(GArray) allowed =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(int)), (int[]){0, 1, 2, 3}, 4);
    g_auto(Topology) topology = topology_read(root, allowed, "0000:17:00.0");
    g_autoptr(GString) found = g_string_new("");
    nftw(root, remove_entry, 16, FTW_DEPTH);
    append_cpus(found, topology.cpus);
    g_string_append_printf(found, " %u ", topology.best);
    append_cpus(found, topology.near);
    g_string_append_printf(found, " %d", topology.gpu_node);
    assert_string_equal(found->str, expected);
}

#define OF_CPU(number, file, value) "sys/devices/system/cpu/cpu" #number "/" file, value "\n"
#define OF_EACH(file, a, b, c, d) \
    OF_CPU(0, file, a), OF_CPU(1, file, b), OF_CPU(2, file, c), OF_CPU(3, file, d)
#define GPU_NODE "sys/bus/pci/devices/0000:17:00.0/numa_node"
#define TWO_NODES \
    "sys/devices/system/node/has_cpu", "0-1\n", "sys/devices/system/node/node1/cpulist", "1,3-7\n"

TEST(efficiency_cores_come_after_the_fast_ones_and_before_siblings)
{
    assert_topology((const char *[]){OF_EACH("cpu_capacity", "718", "731", "997", "1024"), NULL},
                    "2301 2 0123 -1");
    assert_topology(
        (const char *[]){
            OF_EACH("cpufreq/cpuinfo_max_freq", "3200000", "5000000", "5200000", "5000000"), NULL},
        "1230 3 0123 -1");
    assert_topology(
        (const char *[]){OF_EACH("topology/thread_siblings_list", "0", "1", "2-3", "2-3"),
                         "sys/devices/cpu_atom/cpus", "0-1\n", NULL},
        "2013 1 0123 -1");
}

TEST(the_cpus_in_the_gpus_memory_node_come_first)
{
    assert_topology((const char *[]){TWO_NODES, GPU_NODE, "1\n", NULL}, "1302 4 13 1");
    assert_topology((const char *[]){TWO_NODES, GPU_NODE, "-1\n", NULL}, "0123 4 0123 -1");
    assert_topology((const char *[]){TWO_NODES, GPU_NODE, "0\n", NULL}, "0123 4 0123 0");
}

static bool cores_are_alike(const char *path, const char *content)
{
    g_autofree char *root = make_root((const char *[]){path, content, NULL});
    bool are_alike = topology_cores_are_alike(root);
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
        cmocka_unit_test(the_soft_limit_of_memory),
        cmocka_unit_test(efficiency_cores_come_after_the_fast_ones_and_before_siblings),
        cmocka_unit_test(the_cpus_in_the_gpus_memory_node_come_first),
        cmocka_unit_test(cores_differ_if_they_have_clocks_or_memory_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
