#include "scripted/neighbour.h"

#include <glib.h>
#include <math.h>
#include <signal.h>

static bool is_disturbed(const char *kind)
{
    return g_strcmp0(g_getenv("SCRIPTED_DISTURBANCE"), kind) == 0;
}

typedef struct {
    const char *name;
    bool is_listed;
    unsigned absent_readings;
    double idle_until_s;
    double turns_per_s, turn_s;
} Neighbour;

static const Neighbour *neighbour(void)
{
    static const Neighbour neighbours[] = {
        {"shared", true, 0, 0, 250, 2e-3},         {"shared-later", true, 1, 0, 250, 2e-3},
        {"short-kernels", true, 0, 0, 480, 50e-6}, {"idle", true, 0, INFINITY},
        {"wakes", true, 0, 3.5, 250, 2e-3},        {"hidden", false, 0, 0, 250, 2e-3},
        {"display", false, 0, 0, 144, 300e-6}};
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++)
        if (is_disturbed(neighbours[i].name))
            return &neighbours[i];
    return NULL;
}

// Those that the stand-in for the driver has made.
static uint32_t count_listed_contexts(void)
{
    const char *folder = g_getenv("SCRIPTED_CONTEXTS");
    g_autoptr(GDir) listing = folder ? g_dir_open(folder, 0, NULL) : NULL;
    uint32_t count = 0;
    for (const char *pid; listing && (pid = g_dir_read_name(listing));)
        count += kill((pid_t)g_ascii_strtoll(pid, NULL, 10), 0) == 0;
    return count;
}

GpuDisturbance neighbour_disturbance(void)
{
    enum { MORE_THAN_OUR_WORKERS = 100, CONTEXT_BYTES = 500 << 20 };
    static unsigned readings;
    const Neighbour *other = neighbour();
    if (!other || ++readings <= other->absent_readings)
        return (GpuDisturbance){count_listed_contexts(), is_disturbed("throttled")};
    return other->is_listed ? (GpuDisturbance){.other_processes = MORE_THAN_OUR_WORKERS}
                            : (GpuDisturbance){.unlisted_bytes = CONTEXT_BYTES};
}

void neighbour_take_slices(double ends_s, double seconds, TimeSlices *slices)
{
    const Neighbour *other = neighbour();
    if (other && ends_s >= other->idle_until_s) {
        double count = ceil(seconds * other->turns_per_s);
        slices->count += (uint32_t)count;
        slices->seconds += count * other->turn_s;
    }
}

// On a shared GPU most probes meet another process's turn.
bool neighbour_meets_probe(void)
{
    static unsigned probes;
    return (is_disturbed("shared") || is_disturbed("hidden")) && ++probes % 6 != 0;
}
