// What a sweep is asked to do, and with what.
#ifndef SWEEP_REQUEST_H
#define SWEEP_REQUEST_H

#include "runtime/own_code.h"
#include "sweep/eta.h"
#include "workload/worker.h"

typedef enum {
    SWEEP_RUN,
    SWEEP_CONFIRMATION, // of another run's suspects
    SWEEP_DUEL,         // beside the code of an earlier run
    SWEEP_ADVICE,       // trials of other modes, all in the same processes
} SweepKind;

typedef struct SweepRequest SweepRequest;
struct SweepRequest {
    Run *run;
    const char *folder;
    Code *code; // with its spec
    WorkerSetup worker;
    Worker *first_worker; // one that is running already, which the sweep ends; or NULL
    bool keeps_samples;
    SweepKind kind;
    const Run *advised;        // for advice or a duel: the run whose guards have examined the code
    const SweepRequest *rival; // for a duel: the former code, and a run of the same cases
    double threshold;          // of that duel
    void (*show_progress)(const Eta *eta, void *context);
    void *context;
    double stop_at_s;    // on clock_now_s; infinity without a budget
    double budget_share; // of the time left, what further rounds for `precision` may take
};

#endif
