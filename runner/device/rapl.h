// The CPU's energy counters: RAPL, as Linux shows it under /sys/class/powercap.
#ifndef DEVICE_RAPL_H
#define DEVICE_RAPL_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GArray *zones;
    bool has_memory;     // a DRAM zone, beside the packages
    const char *problem; // why there is nothing to read; or NULL
} Rapl;

Rapl rapl_open(const char *root); // and takes a first reading
void rapl_clear(Rapl *rapl);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rapl, rapl_clear)

double rapl_take_j(Rapl *rapl); // since the reading before; NaN if this one fails

#endif
