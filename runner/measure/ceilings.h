// The bandwidth of the host's memory, with every usable core at work.
#ifndef MEASURE_CEILINGS_H
#define MEASURE_CEILINGS_H

#include "device/device.h"
#include "measure/team.h"

// Uses at most `bytes` of memory, and measures nothing if the caches could hold much of that.
void ceilings_measure_cpu(Team *team, const Device *device, uint32_t cores, uint64_t bytes,
                          Ceilings *ceilings);

#endif
