// The best rates that the machine reaches, for results to be set against.
#ifndef MEASURE_CEILINGS_CEILINGS_H
#define MEASURE_CEILINGS_CEILINGS_H

#include "device/device.h"
#include "measure/team.h"
#include "record/machine.h"

// In bandwidth.c. Measures nothing if the caches could hold much of the memory that is free.
void ceilings_measure_bandwidth(Team *team, const Device *device, const Cpu *cpu,
                                Ceilings *ceilings);

// In arithmetic.c.
void ceilings_measure_arithmetic(Team *team, const Device *device, const Cpu *cpu,
                                 Ceilings *ceilings);

// In link.c. Gives NULL, or what failed.
const char *ceilings_measure_link(Team *team, const Device *device, Ceilings *ceilings);

#endif
