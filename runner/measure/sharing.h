// Whether another program is computing on the GPU.
#ifndef MEASURE_SHARING_H
#define MEASURE_SHARING_H

#include "device/device.h"

// A container hides the processes outside it, so those are looked for from time to time.
typedef struct {
    bool has_looked, is_busy;
    double looked_at_s;
} HiddenUsers;

// `siblings` is how many of this run's other workers hold the GPU.
bool gpu_may_be_shared(GpuDisturbance now, uint32_t siblings);
// It may wait to see, so no work of this run's may be queued.
bool gpu_is_shared(const Device *device, GpuDisturbance now, uint32_t siblings,
                   HiddenUsers *hidden);

#endif
