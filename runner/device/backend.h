// Finds and opens the device back end, in a worker.
#ifndef DEVICE_BACKEND_H
#define DEVICE_BACKEND_H

#include "base/error.h"
#include "device/device.h"

enum { NO_GPU_WANTED = -1 };

typedef struct {
    Device device; // without a GPU, only the name and the clock may be used
    const char *module_suffix;
    Gpu gpu;
    const char *no_gpu_reason;
} Backend;

// A missing GPU is no error. GPUEXP_DEVICE names a module to use in place of CUDA's.
bool backend_open(Backend *backend, int ordinal, GError **error);

#endif
