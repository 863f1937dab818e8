// A bound spec becomes a run's cases.
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "record/run.h"
#include "runtime/own_code.h"
#include "workload/worker.h"

// `worker` has loaded the spec's workload. Nothing is allocated or measured.
Run *plan_run(Code *code, Worker *worker, const Cpu *cpu, GError **error);

typedef struct {
    Point point;    // its size, and the values of the swept parameters
    unsigned modes; // a bit for each Mode that is wanted, if the spec has it
} ExtraPoint;

// Adds the cases of a GArray of ExtraPoint to the run, as its next pass of refinement. What the
// spec or the workload does not allow at such a size is left out.
bool plan_more(Code *code, Worker *worker, Run *run, const GArray *points, GError **error);

#endif
