// What a worker keeps from one visit to the next.
#ifndef MEASURE_MEASURER_H
#define MEASURE_MEASURER_H

#include "base/child.h"
#include "device/backend.h"
#include "measure/bench.h"
#include "measure/host_load.h"
#include "measure/team.h"
#include "record/round.h"

typedef struct {
    Module *module;
    Backend *backend;
    double host_load_s; // what loading the module took, for a first call
    Heartbeat *heartbeat;
    Team team;
    LoadWatch load;
    Bench *bench;           // the latest point's, kept for its other cases
    uint32_t bench_threads; // how many touched its pages
    bool pages_follow_threads;
    GHashTable *called; // the variants that have paid this process's start-up costs
} Measurer;

void measurer_init(Measurer *measurer, Module *module, Backend *backend, Heartbeat *heartbeat);
void measurer_clear(Measurer *measurer);

#endif
