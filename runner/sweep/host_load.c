#include "sweep/host_load.h"

#include <string.h>

#include "base/clock.h"
#include "device/host.h"

#define WINDOW_S 0.5
#define LEAST_WINDOW_S 0.2
#define FOREIGN_CORES 0.5
#define STOLEN_SHARE 0.05

enum { IDLE = 3, IO_WAIT, STEAL = 7, COLUMNS };

LoadReading load_read(const char *stat, const GArray *cpus, double at_s, double own_s)
{
    LoadReading reading = {at_s, own_s, 0, 0};
    bool is_own[MAX_CPUS] = {false};
    for (guint i = 0; i < cpus->len; i++)
        is_own[g_array_index(cpus, int, i)] = true;
    for (char *at = strstr(stat, "\ncpu"); at; at = strstr(at, "\ncpu")) {
        guint64 cpu = g_ascii_strtoull(at + strlen("\ncpu"), &at, 10);
        for (int column = 0; cpu < MAX_CPUS && is_own[cpu] && column < COLUMNS; column++) {
            double seconds = (double)g_ascii_strtoull(at, &at, 10) * clock_tick_s();
            if (column != IDLE && column != IO_WAIT)
                *(column == STEAL ? &reading.stolen_s : &reading.busy_s) += seconds;
        }
    }
    return reading;
}

Flags load_flags(LoadReading from, LoadReading to, guint cpus, uint32_t cores)
{
    double elapsed_s = to.at_s - from.at_s;
    double busy_s = to.busy_s - from.busy_s;
    double stolen_s = to.stolen_s - from.stolen_s;
    double rounding_s = cpus * clock_tick_s() / 2;
    double spare_cores = cpus - MIN(cores, cpus) + FOREIGN_CORES;
    Flags flags = {0};
    if (elapsed_s < LEAST_WINDOW_S)
        return flags;
    if (busy_s - (to.own_s - from.own_s) > spare_cores * elapsed_s + rounding_s)
        flags_add(&flags, FLAG_CPU_LOAD);
    if (stolen_s > STOLEN_SHARE * busy_s + rounding_s + clock_tick_s())
        flags_add(&flags, FLAG_CPU_STEAL);
    return flags;
}

static LoadReading read_now(const GArray *cpus, double own_s)
{
    g_autofree char *stat = NULL;
    g_file_get_contents("/proc/stat", &stat, NULL, NULL);
    return load_read(stat ? stat : "", cpus, clock_now_s(), own_s);
}

void load_watch_begin(LoadWatch *watch, const GArray *cpus, double own_s)
{
    watch->older = watch->newer = read_now(cpus, own_s);
}

Flags load_watch_flags(LoadWatch *watch, const GArray *cpus, uint32_t cores, double own_s)
{
    LoadReading now = read_now(cpus, own_s);
    if (now.at_s - watch->newer.at_s >= WINDOW_S)
        *watch = (LoadWatch){watch->newer, now};
    return load_flags(watch->older, now, cpus->len, cores);
}
