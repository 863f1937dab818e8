// An idle process that has started a GPU's driver, with no context, shortens every other process's
// start and end by about 0.1 s.
#ifndef WORKLOAD_STANDBY_H
#define WORKLOAD_STANDBY_H

#include "base/error.h"

// Leaves such a process until this one ends. `uuid` is NULL if there is no such GPU.
bool standby_begin(int gpu_ordinal, const char **uuid, GError **error);

// For when a first call, ours or another run's, must find the driver as any program would.
void standby_end_all(void);

#endif
