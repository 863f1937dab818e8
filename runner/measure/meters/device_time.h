// How long the GPU itself spends on a call, from samples apart from the wall-clock ones.
#ifndef MEASURE_METERS_DEVICE_TIME_H
#define MEASURE_METERS_DEVICE_TIME_H

#include "measure/trial.h"

typedef struct {
    bool synchronises; // the call waits for the GPU, so no gate can hold it
    bool escapes;      // it queues work that events on its stream do not see
    double elapsed_s;
} Probe;

bool device_time_probe(Trial *trial, Probe *probe);

// NaN if work escapes the events.
bool device_time_measure(Trial *trial, const Probe *probe, double *device_time_s);

#endif
