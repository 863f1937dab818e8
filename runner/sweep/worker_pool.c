#include "sweep/worker_pool.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "device/backend.h"
#include "plan/fit.h"
#include "workload/standby.h"

typedef struct {
    Process process;
    Worker *worker;
    bool is_adopted; // so its start was not seen
    double busy_s, rounds_s;
    bool holds_data;
    Case held; // the point whose data it holds, with the most memory that a case there took
} Member;

static Member *member_at(const WorkerPool *pool, size_t index)
{
    return pool->members->pdata[index];
}

static Process workloads_process(void)
{
    return (Process){text_keep(OWN_WORKER)};
}

WorkerPool worker_pool_begin(const Code *code, const Machine *machine, WorkerSetup setup,
                             Watch watch, Worker *running)
{
    WorkerPool pool = {code, machine, setup, watch, g_ptr_array_new_with_free_func(g_free)};
    if (running)
        g_ptr_array_add(pool.members,
                        g_memdup2(&(Member){workloads_process(), running, true}, sizeof(Member)));
    return pool;
}

void worker_pool_end_all(WorkerPool *pool)
{
    if (pool->members->len == 0)
        return;
    Overhead *overhead = member_at(pool, 0)->worker->setup.is_for_first_call ? &pool->of_first_calls
                                                                             : &pool->of_batches;
    bool is_counted = !member_at(pool, 0)->is_adopted;
    for (guint i = 0; i < pool->members->len; i++) {
        Member *member = member_at(pool, i);
        double own_clock_s = member->worker->own_clock_s;
        double began_s = clock_now_s();
        worker_free(member->worker);
        double life_s = isnan(own_clock_s) ? member->busy_s + clock_now_s() - began_s : own_clock_s;
        overhead->seconds += is_counted ? fmax(life_s - member->rounds_s, 0) : 0;
    }
    overhead->times += is_counted;
    g_ptr_array_set_size(pool->members, 0);
    pool->latest = NULL;
}

void worker_pool_clear(WorkerPool *pool)
{
    worker_pool_end_all(pool);
    g_ptr_array_unref(pool->members);
}

static Member *provide(WorkerPool *pool, Process process, WorkerSetup setup, GError **error)
{
    for (guint i = 0; i < pool->members->len; i++)
        if (member_at(pool, i)->process.program == process.program &&
            member_at(pool, i)->process.owner == process.owner)
            return member_at(pool, i);
    double began_s = clock_now_s();
    setup.program = process.program;
    Member member = {process, worker_start(&setup, error)};
    if (!member.worker)
        return NULL;
    member.busy_s = clock_now_s() - began_s;
    g_ptr_array_add(pool->members, g_memdup2(&member, sizeof member));
    return member_at(pool, pool->members->len - 1);
}

Worker *worker_pool_planner(WorkerPool *pool, GError **error)
{
    Member *member = provide(pool, workloads_process(), pool->setup, error);
    return member ? member->worker : NULL;
}

// A first call gets a process of its own, with no other holding the GPU.
static Member *provide_for(WorkerPool *pool, const Case *item, GError **error)
{
    Process process = code_process_of(pool->code, item);
    WorkerSetup setup = pool->setup;
    setup.is_for_first_call = mode_is_first_call(item->mode);
    if (setup.is_for_first_call) {
        worker_pool_end_all(pool);
        standby_end_all();
    } else if (process.owner && item->device == GX_CPU) {
        setup.gpu_ordinal = NO_GPU_WANTED;
        setup.loads_gpu_module = false;
    }
    return provide(pool, process, setup, error);
}

// Each worker has its own copy of a point's data. The others keep theirs for their next visits only
// while the point is the same, and all the copies fit.
static bool make_room(WorkerPool *pool, Member *member, const Case *item, GError **error)
{
    if (!member->holds_data || !point_same_problem(&member->held.point, &item->point))
        member->held = *item;
    member->holds_data = true;
    uint64_t host_bytes = member->held.host_bytes = MAX(member->held.host_bytes, item->host_bytes);
    uint64_t device_bytes = member->held.device_bytes =
        MAX(member->held.device_bytes, item->device_bytes);
    for (guint i = 0; i < pool->members->len; i++) {
        Member *other = member_at(pool, i);
        if (other == member || !other->holds_data)
            continue;
        other->holds_data = point_same_problem(&other->held.point, &item->point) &&
                            !fit_bytes(host_bytes + other->held.host_bytes,
                                       device_bytes + other->held.device_bytes, pool->machine);
        host_bytes += other->holds_data ? other->held.host_bytes : 0;
        device_bytes += other->holds_data ? other->held.device_bytes : 0;
        if (!other->holds_data && !worker_drop_data(other->worker, error))
            return false;
    }
    return true;
}

static uint32_t count_other_contexts(const WorkerPool *pool, const Member *member)
{
    uint32_t count = 0;
    for (guint i = 0; i < pool->members->len; i++) {
        const Member *other = member_at(pool, i);
        count += other != member && other->worker->child && other->worker->machine.gpu.name;
    }
    return count;
}

bool worker_pool_measure(WorkerPool *pool, const Task *task, Visit *visit, GArray *samples_s,
                         GError **error)
{
    if (clock_now_s() >= pool->watch.stop_at_s)
        return FAIL(error, EXIT_OUT_OF_TIME, "stopped by its budget");
    Member *member = provide_for(pool, &task->item, error);
    if (!member || !make_room(pool, member, &task->item, error))
        return false;
    Task placed = *task;
    placed.follows_other_work = pool->latest != member;
    placed.sibling_contexts = count_other_contexts(pool, member);
    pool->latest = member;
    double began_s = clock_now_s();
    if (!worker_measure(member->worker, &placed, pool->watch, visit, samples_s, error))
        return false;
    member->busy_s += clock_now_s() - began_s;
    member->rounds_s += round_own_time_s(&visit->round);
    return true;
}
