// The only loop: measure each round that a run wants and does not have, and append it.
// Refinement adds cases to the run, and goes round again; so does `precision` with rounds.
#ifndef SWEEP_SWEEP_H
#define SWEEP_SWEEP_H

#include "runtime/own_code.h"
#include "sweep/pace.h"
#include "workload/worker.h"

typedef struct {
    Run *run;
    const char *folder;
    const Spec *spec;
    Code *code;
    WorkerSetup worker;
    Worker *first_worker; // one that is running already, which the sweep ends; or NULL
    bool keeps_samples;
    void (*show_progress)(const Pace *pace, void *context);
    void *context;
    bool refines;
    double stop_at_s;    // on clock_now_s; infinity without a budget
    double budget_share; // of the time left, what further rounds for `precision` may take
} Sweep;

// A failed case is no error. A signal or the end of the budget is, and what was measured before it
// is in the folder.
bool sweep_run(const Sweep *sweep, GError **error);

#endif
