// The other users of the scripted device, which SCRIPTED_DISTURBANCE names.
#ifndef TESTS_SCRIPTED_NEIGHBOUR_H
#define TESTS_SCRIPTED_NEIGHBOUR_H

#include "device/device.h"

GpuDisturbance neighbour_disturbance(void);
void neighbour_take_slices(double ends_s, double seconds, TimeSlices *slices);
bool neighbour_meets_probe(void);

#endif
