// A unit is one round of a point's cases. It is stored whole, so that paired cases stay paired.
#ifndef SWEEP_UNIT_H
#define SWEEP_UNIT_H

#include "sweep/guarding.h"
#include "sweep/proposal.h"
#include "sweep/references.h"
#include "sweep/worker_pool.h"

typedef struct {
    const SweepRequest *request;
    WorkerPool pool;
    Eta eta;                   // with the number of the batch in hand
    bool pages_follow_threads; // as they do on a host with several memory nodes
    References references;
    Guarding guarding;
} Executor;

// Measures a round of each of a GPtrArray of Case, and adds them to the run and its folder.
bool unit_measure(Executor *executor, const Proposal *proposal, const GPtrArray *cases,
                  GError **error);

#endif
