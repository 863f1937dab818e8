// What the host offers this process.
#ifndef DEVICE_HOST_H
#define DEVICE_HOST_H

#include "record/machine.h"

enum { MAX_CPUS = 8192 };

const char *host_root(void); // where /proc and /sys are found: GPUEXP_HOST_ROOT, or /

Cpu host_describe(const char *root);

// The CPUs that this thread may run on, as a GArray of int, with one of each core first.
GArray *host_cpu_order(const char *root);

bool host_has_several_memory_nodes(const char *root);
bool host_cores_are_alike(const char *root); // as a virtual machine's usually are

#endif
