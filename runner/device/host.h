// What the host offers this process.
#ifndef DEVICE_HOST_H
#define DEVICE_HOST_H

#include "record/machine.h"

const char *host_root(void); // where /proc and /sys are found: GPUEXP_HOST_ROOT, or /

Cpu host_describe(const char *root);

#endif
