// The sweep's workers, one at a time, and what they cost.
#ifndef SWEEP_CREW_H
#define SWEEP_CREW_H

#include "workload/worker.h"

// What workers have cost beyond their rounds' own time.
typedef struct {
    double seconds;
    unsigned workers;
} Overhead;

typedef struct {
    WorkerSetup setup;
    Watch watch;
    Worker *worker;  // or NULL
    bool is_adopted; // so its start was not seen
    double worker_began_s, worker_rounds_s;
    Overhead overheads[2]; // of ordinary workers, and of those for a first call
    double spent_s;        // by the workers that have ended
} Crew;

void crew_adopt_worker(Crew *crew, Worker *worker); // which may be NULL
bool crew_provide_worker(Crew *crew, bool for_first_call, GError **error);
void crew_end_worker(Crew *crew);

// Appends the visit's samples to `samples_s`.
bool crew_measure(Crew *crew, const Task *task, Round *visit, GArray *samples_s, GError **error);

#endif
