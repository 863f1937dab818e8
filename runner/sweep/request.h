// What a sweep is asked to do, and with what.
#ifndef SWEEP_REQUEST_H
#define SWEEP_REQUEST_H

#include "runtime/own_code.h"
#include "sweep/eta.h"
#include "workload/worker.h"

typedef struct {
    Run *run;
    const char *folder;
    Code *code; // with its spec
    WorkerSetup worker;
    Worker *first_worker; // one that is running already, which the sweep ends; or NULL
    bool keeps_samples;
    bool is_confirmation; // of another run's suspects
    void (*show_progress)(const Eta *eta, void *context);
    void *context;
    double stop_at_s;    // on clock_now_s; infinity without a budget
    double budget_share; // of the time left, what further rounds for `precision` may take
} SweepRequest;

#endif
