// From a spec's path to its planned cases.
#ifndef EXPERIMENT_EXPERIMENT_H
#define EXPERIMENT_EXPERIMENT_H

#include "runtime/own_code.h"
#include "workload/worker.h"

typedef struct {
    Spec *spec;
    Code *code; // NULL until it is planned
    Run *run;   // the same
    WorkerSetup worker;
    Worker *planner; // after it has measured the ceilings, left for the first round; or NULL
} Experiment;

void experiment_free(Experiment *experiment);

// A GPtrArray of Experiment, with the mistakes of all the specs in one error.
GPtrArray *experiments_load(char **paths, const char *const *overrides, const Cpu *cpu,
                            GError **error);

typedef enum {
    PLAN_TO_LIST, // none of the user's code is imported or run
    PLAN_TO_RESUME,
    PLAN_TO_BEGIN, // it also measures the ceilings
} Intent;

bool experiment_plan(Experiment *experiment, const Cpu *cpu, Intent intent, GError **error);
WorkerSetup experiment_worker_setup(const Spec *spec);
bool experiment_plan_with(Experiment *experiment, Worker *worker, const Cpu *cpu, Intent intent,
                          GError **error);
bool experiment_compile(Experiment *experiment, GError **error);

// Why the experiment's GPU cases cannot run; NULL if they can, or if it has none.
const char *experiment_no_gpu_reason(const Experiment *experiment);

#endif
