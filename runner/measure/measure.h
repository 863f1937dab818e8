// One visit to one case, in a worker: set up, check, warm up, sample, check again.
#ifndef MEASURE_MEASURE_H
#define MEASURE_MEASURE_H

#include "base/child.h"
#include "device/backend.h"
#include "measure/bench.h"
#include "measure/load.h"
#include "measure/team.h"
#include "record/round.h"

typedef struct {
    Module *module;
    Backend *backend;
    double host_load_s; // what loading the module took, for a first call
    Pulse *pulse;
    Team team;
    LoadWatch load;
    Bench *bench;           // the latest point's, kept for its other cases
    uint32_t bench_threads; // how many touched its pages
    bool pages_follow_threads;
    GHashTable *called; // the variants that have paid this process's start-up costs
} Measurer;

void measurer_init(Measurer *measurer, Module *module, Backend *backend, Pulse *pulse);
void measurer_clear(Measurer *measurer);

// `samples_s` is an empty GArray of double, which receives each sample.
Round measure_case(Measurer *measurer, const Task *task, GArray *samples_s);

// One checked call, inside an NVTX range of this name.
#define PROFILE_RANGE "gpuexp"
Round measure_one_call(Measurer *measurer, const Task *task, GArray *samples_s);

#endif
