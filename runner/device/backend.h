// Finds and opens the device back end, in a worker.
#ifndef DEVICE_BACKEND_H
#define DEVICE_BACKEND_H

#include "base/error.h"
#include "device/device.h"

enum { NO_GPU_WANTED = -1 };

typedef struct {
    Device device; // without a GPU, only the name and the clock may be used
    bool has_own_clock;
    const char *module_suffix;
    int ordinal; // or NO_GPU_WANTED
    Gpu gpu;
    const char *no_gpu_reason;
} Backend;

// Gives it a clock, and touches no GPU. GPUEXP_DEVICE names a module to use in place of CUDA's.
bool backend_begin(Backend *backend, int ordinal, GError **error);

// Loads the back end and its runtime, if that is still to do. Gives NULL, or why it cannot.
const char *backend_load(Backend *backend);

// Sets `gpu`, or `no_gpu_reason`.
void backend_open_gpu(Backend *backend);

#endif
