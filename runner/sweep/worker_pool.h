// The workers of one batch, and what they cost. A variant may have a process to itself.
#ifndef SWEEP_WORKER_POOL_H
#define SWEEP_WORKER_POOL_H

#include "runtime/own_code.h"
#include "workload/worker.h"

// What workers have cost beyond their rounds' own time.
typedef struct {
    double seconds;
    unsigned times; // the batches, or the first calls, that they served
} Overhead;

typedef struct {
    const Code *code;
    const Machine *machine;
    WorkerSetup setup;
    Watch watch;
    GPtrArray *members;
    const void *latest; // the member that measured last
    Overhead of_batches, of_first_calls;
} WorkerPool;

// `running` is a worker that has planned and may go on to measure, or NULL.
WorkerPool worker_pool_begin(const Code *code, const Machine *machine, WorkerSetup setup,
                             Watch watch, Worker *running);
void worker_pool_clear(WorkerPool *pool);

Worker *worker_pool_planner(WorkerPool *pool,
                            GError **error); // that of the workload's own variants
// Appends the visit's samples to `samples_s`.
bool worker_pool_measure(WorkerPool *pool, const Task *task, Visit *visit, GArray *samples_s,
                         GError **error);
void worker_pool_end_all(WorkerPool *pool); // so that the next batch has fresh processes

#endif
