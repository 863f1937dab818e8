#include "device/host.h"

#include <math.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/text.h"
#include "device/sysfs.h"
#include "device/topology.h"

static double quota_cores(const char *folder)
{
    g_autofree char *line = sysfs_text(folder, "cpu.max");
    const char *period = strchr(line, ' ');
    if (period)
        return sysfs_number(folder, "cpu.max", "") / g_ascii_strtod(period, NULL);
    return sysfs_number(folder, "cpu.cfs_quota_us", "") /
           sysfs_number(folder, "cpu.cfs_period_us", "");
}

// The page cache counts as used, but the kernel gives it up on demand.
static double spare_bytes(const char *folder)
{
    static const char *const names[][4] = {
        {"memory.max", "memory.current", "active_file ", "inactive_file "},
        {"memory.high", "memory.current", "active_file ", "inactive_file "}, // past it, all crawls
        {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_active_file ",
         "total_inactive_file "},
    };
    double spare = NAN;
    for (size_t limit = 0; limit < G_N_ELEMENTS(names); limit++) {
        const char *const *name = names[limit];
        double cached = fmax(0, sysfs_number(folder, "memory.stat", name[2])) +
                        fmax(0, sysfs_number(folder, "memory.stat", name[3]));
        double used = fmax(0, sysfs_number(folder, name[1], "") - cached);
        spare = fmin(spare, sysfs_number(folder, name[0], "") - used);
    }
    return spare;
}

// The tightest limit in this process's cgroups, of either version, and their ancestors; or NaN.
static double cgroup_limit(const char *root, double (*limit_in)(const char *folder))
{
    g_autofree char *content = sysfs_text(root, "proc/self/cgroup");
    g_auto(GStrv) lines = g_strsplit(content, "\n", -1);
    double limit = NAN;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ":", 3); // number, controllers, path
        if (g_strv_length(parts) < 3)
            continue;
        for (char *end = parts[2] + strlen(parts[2]); end; end = strrchr(parts[2], '/')) {
            *end = '\0';
            g_autofree char *folder =
                g_build_filename(root, "sys/fs/cgroup", parts[1], parts[2], NULL);
            limit = fmin(limit, limit_in(folder));
        }
    }
    return limit;
}

// A virtual machine often hides the model's name, so its number goes with it.
static const char *cpu_name(const char *root)
{
    g_autofree char *name = sysfs_value(root, "proc/cpuinfo", "model name");
    g_autofree char *family = sysfs_value(root, "proc/cpuinfo", "cpu family");
    g_autofree char *model = sysfs_value(root, "proc/cpuinfo", "model\t");
    g_autofree char *part = sysfs_value(root, "proc/cpuinfo", "CPU part");
    struct utsname system;
    uname(&system);
    if (!name)
        return text_format("%s CPU%s%s", system.machine, part ? " " : "", part ? part : "");
    g_autoptr(GString) plain = g_string_new(name);
    g_string_replace(plain, "(R)", "", 0);
    g_string_replace(plain, "(TM)", "", 0);
    if (family && model && !strpbrk(name, G_CSET_DIGITS))
        g_string_append_printf(plain, " (family %s, model %s)", family, model);
    return text_keep(plain->str);
}

// Each cache counts once, however many of the CPUs share it. A sandbox may show none of them,
// and then the processor's own report of its last level stands in.
static uint64_t cache_bytes(const char *root, const GArray *cpus)
{
    enum { MAX_CACHES = 8 };
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    double bytes = 0;
    for (guint i = 0; i < cpus->len; i++)
        for (int index = 0; index < MAX_CACHES; index++) {
            g_autofree char *folder =
                g_strdup_printf("%s/sys/devices/system/cpu/cpu%d/cache/index%d", root,
                                g_array_index(cpus, int, i), index);
            g_autofree char *sharers = sysfs_text(folder, "shared_cpu_list");
            if (!*sharers)
                break;
            if (g_hash_table_add(seen, (char *)text_format("%d %s", index, sharers)))
                bytes += fmax(1024 * sysfs_number(folder, "size", ""), 0);
        }
    return (uint64_t)(bytes > 0 ? bytes : fmax((double)sysconf(_SC_LEVEL3_CACHE_SIZE), 0));
}

Cpu host_describe(const char *root)
{
    g_autoptr(GArray) cpus = topology_allowed_cpus();
    // Rounded down: threads that spin through a fractional quota would be throttled.
    double cores = fmin(cpus->len, floor(cgroup_limit(root, quota_cores)));
    double available = fmin(1024 * sysfs_number(root, "proc/meminfo", "MemAvailable"),
                            cgroup_limit(root, spare_bytes));
    return (Cpu){cpu_name(root), (uint32_t)fmax(cores, 1), (uint64_t)fmax(available, 0),
                 cache_bytes(root, cpus)};
}

const char *host_root(void)
{
    return g_getenv("GPUEXP_HOST_ROOT") ? g_getenv("GPUEXP_HOST_ROOT") : "/";
}
