#include "sweep/crew.h"

#include <math.h>

#include "base/clock.h"
#include "workload/standby.h"

void crew_end_worker(Crew *crew)
{
    if (!crew->worker)
        return;
    Overhead *overhead = &crew->overheads[crew->worker->setup.is_for_first_call];
    double own_clock_s = crew->worker->own_clock_s;
    g_clear_pointer(&crew->worker, worker_free);
    double life_s = isnan(own_clock_s) ? clock_now_s() - crew->worker_began_s : own_clock_s;
    crew->spent_s += life_s;
    if (crew->is_adopted)
        return;
    overhead->seconds += fmax(life_s - crew->worker_rounds_s, 0);
    overhead->workers++;
}

static void begin_accounts(Crew *crew, bool is_adopted)
{
    crew->is_adopted = is_adopted;
    crew->worker_began_s = clock_now_s();
    crew->worker_rounds_s = 0;
}

void crew_adopt_worker(Crew *crew, Worker *worker)
{
    crew->worker = worker;
    begin_accounts(crew, true);
}

// A first call gets a process of its own, with no other holding the GPU.
bool crew_provide_worker(Crew *crew, bool for_first_call, GError **error)
{
    if (for_first_call) {
        crew_end_worker(crew);
        standby_end_all();
    }
    if (crew->worker)
        return true;
    WorkerSetup setup = crew->setup;
    setup.is_for_first_call = for_first_call;
    begin_accounts(crew, false);
    crew->worker = worker_start(&setup, error);
    return crew->worker != NULL;
}

bool crew_measure(Crew *crew, const Task *task, Round *visit, GArray *samples_s, GError **error)
{
    if (clock_now_s() >= crew->watch.stop_at_s)
        return FAIL(error, EXIT_OUT_OF_TIME, "stopped by its budget");
    if (!crew_provide_worker(crew, task->item.mode == MODE_FIRST_CALL, error) ||
        !worker_measure(crew->worker, task, crew->watch, visit, samples_s, error))
        return false;
    crew->worker_rounds_s += round_own_time_s(visit);
    return true;
}
