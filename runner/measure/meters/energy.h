// The joules of a call, from calls apart from the wall-clock samples.
#ifndef MEASURE_METERS_ENERGY_H
#define MEASURE_METERS_ENERGY_H

#include "device/backend.h"
#include "record/energy.h"

Counters energy_survey(const Backend *backend); // while nothing runs

#endif
