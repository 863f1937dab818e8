// Which of the host's CPUs are the best to measure on.
#ifndef DEVICE_TOPOLOGY_H
#define DEVICE_TOPOLOGY_H

#include <glib.h>
#include <stdbool.h>

enum { MAX_CPUS = 8192, NO_NODE = -1 };

typedef struct {
    GArray *cpus;  // of int: one of each core first; of those the fast kind, and the GPU's node
    guint best;    // how many at the start are fast cores of their own
    bool has_slow; // efficiency cores
    GArray *near;  // of int: those in the GPU's memory node; or all, if that singles out none
    int gpu_node;  // NO_NODE if the host has only one, or does not say
} Topology;

GArray *topology_allowed_cpus(void); // of int: those that this thread may run on

// `root` is where /sys is found, and `gpu_address` may be NULL.
Topology topology_read(const char *root, const GArray *allowed, const char *gpu_address);
void topology_clear(Topology *topology);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Topology, topology_clear)

bool topology_has_several_nodes(const char *root);
bool topology_cores_are_alike(const char *root); // as a virtual machine's usually are

#endif
