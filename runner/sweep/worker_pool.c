#include "sweep/worker_pool.h"

#include <math.h>

#include "base/clock.h"
#include "base/text.h"
#include "device/backend.h"
#include "plan/fit.h"
#include "runtime/process_choice.h"
#include "sweep/process_past.h"
#include "workload/keep_alive.h"

// Each worker has its own copy of a point's data. Beyond this, in all, they take turns to have one.
enum { MOST_BYTES_IN_COPIES = 256 << 20 }; // a guess

// Cases leave a fifth of the GPU's memory free, and a context is guessed to take 512 MiB of that.
#define BYTES_FOR_EACH_CONTEXT (5 * 0x1p29)

typedef struct {
    Process process;
    Worker *worker;
    uint32_t threads; // of the cases that it serves, if it is a variant's own; or zero
    bool has_served, has_left_threads;
    bool has_own_context; // which its variant has made
    double launched_s, start_s, busy_s, rounds_s, offspring_cpu_s;
    ProcessPast past; // if it is a variant's own
    bool holds_data;
    Case held; // the point whose data it holds, with the most memory that a case there took
} Member;

// Members are in the order of their latest use, so the first is the one to retire.
static Member *member_at(const WorkerPool *pool, size_t index)
{
    return pool->members->pdata[index];
}

// The CPU time of this process and all that it has started, which must not pass for foreign load.
static double own_cpu_s(const WorkerPool *pool)
{
    return clock_usage_s(RUSAGE_SELF) + clock_usage_s(RUSAGE_CHILDREN) + children_cpu_s() +
           pool->offspring_cpu_s;
}

WorkerPool worker_pool_begin(const Code *code, const Machine *machine, WorkerSetup setup,
                             WaitOptions waiting, Worker *running)
{
    WorkerPool pool = {code,
                       machine,
                       setup,
                       waiting,
                       g_ptr_array_new_with_free_func(g_free),
                       .cpus = g_array_new(FALSE, FALSE, sizeof(int)),
                       .cheap_owners = g_hash_table_new(NULL, NULL),
                       .has_adopted = running != NULL};
    if (running)
        g_ptr_array_add(
            pool.members,
            g_memdup2(&(Member){(Process){0}, running, .has_served = true}, sizeof(Member)));
    return pool;
}

// Gives what it has cost beyond its rounds.
static double end_member(Member *member)
{
    double own_clock_s = member->worker->own_clock_s;
    double began_s = clock_now_s();
    worker_free(member->worker);
    double life_s = isnan(own_clock_s) ? member->busy_s + clock_now_s() - began_s : own_clock_s;
    return fmax(life_s - member->rounds_s, 0);
}

static void retire(WorkerPool *pool, guint index)
{
    pool->retired_s += end_member(member_at(pool, index));
    g_ptr_array_remove_index(pool->members, index);
}

// An adopted worker's start was not seen, so its batch does not count.
void worker_pool_end_all(WorkerPool *pool)
{
    if (pool->members->len == 0)
        return;
    Overhead *overhead = member_at(pool, 0)->worker->setup.is_for_first_call ? &pool->of_first_calls
                                                                             : &pool->of_batches;
    for (guint i = 0; i < pool->members->len; i++)
        child_dismiss(member_at(pool, i)->worker->child);
    while (pool->members->len > 0)
        retire(pool, 0);
    overhead->seconds += pool->has_adopted ? 0 : pool->retired_s;
    overhead->times += !pool->has_adopted;
    pool->retired_s = 0;
    pool->has_adopted = false;
    pool->has_placement &= overhead == &pool->of_first_calls;
}

void worker_pool_clear(WorkerPool *pool)
{
    worker_pool_end_all(pool);
    g_ptr_array_unref(pool->members);
    g_array_unref(pool->cpus);
    g_hash_table_unref(pool->cheap_owners);
}

static bool has_context(const Member *member)
{
    const Worker *worker = member->worker;
    return worker->child && (worker->machine.gpu.name || member->has_own_context ||
                             (worker->is_starting && worker->setup.gpu_ordinal != NO_GPU_WANTED));
}

static uint32_t count_contexts(const WorkerPool *pool)
{
    uint32_t count = 0;
    for (guint i = 0; i < pool->members->len; i++)
        count += has_context(member_at(pool, i));
    return count;
}

static uint32_t most_contexts(const WorkerPool *pool)
{
    const Gpu *gpu = &pool->machine->gpu;
    return gpu->is_exclusive ? 1
                             : (uint32_t)fmax((double)gpu->free_bytes / BYTES_FOR_EACH_CONTEXT, 3);
}

static void make_way_for_context(WorkerPool *pool)
{
    for (guint i = 0; count_contexts(pool) >= most_contexts(pool);)
        if (has_context(member_at(pool, i)))
            retire(pool, i);
        else
            i++;
}

void worker_pool_switch_to(WorkerPool *pool, const Code *code, WorkerSetup setup)
{
    pool->code = code;
    pool->setup = setup;
}

static bool serves(const Member *member, Version version, Process process, uint32_t threads)
{
    return member->worker->setup.version == version &&
           member->process.launcher == process.launcher && member->process.owner == process.owner &&
           member->threads == threads;
}

// Threads that a variant has left running would take cores from the next process.
static Member *provide(WorkerPool *pool, Process process, uint32_t threads, WorkerSetup setup,
                       GError **error)
{
    Member *member = NULL;
    for (guint i = 0; i < pool->members->len && !member; i++)
        if (serves(member_at(pool, i), setup.version, process, threads))
            member = g_ptr_array_steal_index(pool->members, i);
    for (guint i = 0; i < pool->members->len; i++)
        if (member_at(pool, i)->has_left_threads)
            child_pause(member_at(pool, i)->worker->child);
    if (setup.gpu_ordinal != NO_GPU_WANTED && !(member && member->worker->child))
        make_way_for_context(pool);
    if (!member) {
        double began_s = clock_now_s();
        setup.launcher = process.launcher;
        Worker *worker = worker_launch(&setup, error);
        if (!worker)
            return NULL;
        member = g_memdup2(&(Member){process, worker, threads, .launched_s = began_s,
                                     .busy_s = clock_now_s() - began_s},
                           sizeof *member);
    }
    g_ptr_array_add(pool->members, member);
    return member;
}

static bool await_start(Member *member, GError **error)
{
    Worker *worker = member->worker;
    double began_s = clock_now_s();
    if (!worker->is_starting)
        return true;
    bool has_started = worker_await(worker, error);
    member->busy_s += clock_now_s() - began_s;
    member->start_s =
        isnan(worker->own_clock_s) ? clock_now_s() - member->launched_s : worker->own_clock_s;
    return has_started;
}

// Nothing of the reference's is on the clock, so others may go on starting beside it.
static bool await_starts(WorkerPool *pool, Member *member, const Task *task, GError **error)
{
    for (guint i = 0; task->job != JOB_REFERENCE && i < pool->members->len; i++)
        if (!await_start(member_at(pool, i), error))
            return false;
    return await_start(member, error);
}

Worker *worker_pool_planner(WorkerPool *pool, GError **error)
{
    Member *member = provide(pool, (Process){0}, 0, pool->setup, error);
    return member && await_start(member, error) ? member->worker : NULL;
}

// A state that no setup takes back can be compared only from the start of a process.
static bool needs_fresh_process(const Task *task)
{
    bool has_lasting_state = task->traits.calls == CALLS_GO_ON_IN_PROCESS;
    if (task->job == JOB_REFERENCE)
        return has_lasting_state || task->reference.is_second_look;
    return has_lasting_state && task->round == 1 &&
           (task->job == JOB_FIRST_VISIT || task->job == JOB_WITHOUT_TF32);
}

static bool is_used_up(const WorkerPool *pool, const Member *member, Process process,
                       uint32_t threads, const Task *task)
{
    if (!serves(member, pool->setup.version, process, threads))
        return !past_allows_point(&member->past, task);
    return (member->has_served && needs_fresh_process(task)) ||
           !past_allows_task(&member->past, task);
}

// Gives the members that may not serve the task. They have been told to end, and have left the
// pool.
static GPtrArray *dismiss_used(WorkerPool *pool, Process process, uint32_t threads,
                               const Task *task)
{
    GPtrArray *used = g_ptr_array_new_with_free_func(g_free);
    for (guint i = pool->members->len; i-- > 0;)
        if (is_used_up(pool, member_at(pool, i), process, threads, task)) {
            child_dismiss(member_at(pool, i)->worker->child);
            g_ptr_array_add(used, g_ptr_array_steal_index(pool->members, i));
        }
    return used;
}

// What those processes cost beyond their rounds is no part of each batch, so it goes to the visit.
static void await_ends(WorkerPool *pool, GPtrArray *used)
{
    for (guint i = 0; i < used->len; i++)
        pool->replacing_s += end_member(used->pdata[i]);
    g_ptr_array_set_size(used, 0);
}

// The values of a knob share their data, and so a process, unless another is cheap. Heats, which
// are many, always share. So does the round which shows that a workload's `fill` ignores the knob.
static Process process_for(const WorkerPool *pool, const Task *task)
{
    if (task->job == JOB_REFERENCE)
        return code_process_of_reference(pool->code);
    const Point *point = &task->item.point;
    Process process = code_process_of(pool->code, &task->item);
    if (task->job == JOB_WITHOUT_TF32)
        return (Process){process.launcher,
                         text_format("%s\nwithout TF32", case_variant_name(&task->item))};
    if (point->knobs && task->effort != EFFORT_BRIEF &&
        (task->binding->is_declared || task->round > 1) &&
        g_hash_table_contains(pool->cheap_owners, process.owner)) {
        g_autofree char *values = g_strjoinv("\n", (char **)point->params);
        process.owner = text_format("%s\n%s", process.owner, values);
    }
    return process;
}

// A first call gets a process of its own, with no other holding the GPU.
static Member *provide_for(WorkerPool *pool, const Task *task, GError **error)
{
    const Case *item = &task->item;
    Process process = process_for(pool, task);
    const OwnVariant *reference = pool->code->reference; // NULL for a plug-in's
    uint32_t device = item->device;
    if (task->job == JOB_REFERENCE)
        device = reference ? reference->device : GX_CPU;
    WorkerSetup setup = pool->setup;
    setup.is_for_first_call = task->job == JOB_FIRST_CALL;
    setup.tls_bytes = task->binding->call.tls_bytes;
    if (setup.is_for_first_call ||
        (pool->members->len > 0 && member_at(pool, 0)->worker->setup.is_for_first_call))
        worker_pool_end_all(pool);
    if (setup.is_for_first_call) {
        keep_alive_end_all();
    } else if (process.owner && device == GX_CPU) {
        setup.gpu_ordinal = NO_GPU_WANTED;
        setup.loads_gpu_module = false;
    }
    uint32_t threads = process.owner && task->job != JOB_REFERENCE ? item->threads : 0;
    // A context takes a tenth of a second to end, in which the next can start.
    g_autoptr(GPtrArray) used = dismiss_used(pool, process, threads, task);
    if (setup.gpu_ordinal == NO_GPU_WANTED || !pool->machine->gpu.name ||
        pool->machine->gpu.is_exclusive)
        await_ends(pool, used);
    Member *member = provide(pool, process, threads, setup, error);
    await_ends(pool, used);
    return member;
}

// Only a context is worth it, and only while there is room for the reference's too.
bool worker_pool_would_start_ahead(const WorkerPool *pool, const Task *task)
{
    return task->item.device == GX_GPU && task->job == JOB_FIRST_VISIT &&
           code_process_of(pool->code, &task->item).owner &&
           count_contexts(pool) + 2 <= most_contexts(pool);
}

bool worker_pool_start_ahead(WorkerPool *pool, const Task *task, GError **error)
{
    return provide_for(pool, task, error) != NULL;
}

// Other workers keep their data only while the point is the same and all the copies are small.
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
                            host_bytes + other->held.host_bytes <= MOST_BYTES_IN_COPIES &&
                            !fit_bytes(host_bytes + other->held.host_bytes,
                                       device_bytes + other->held.device_bytes, pool->machine);
        host_bytes += other->holds_data ? other->held.host_bytes : 0;
        device_bytes += other->holds_data ? other->held.device_bytes : 0;
        if (!other->holds_data && !worker_drop_data(other->worker, error))
            return false;
        if (other->has_left_threads)
            child_pause(other->worker->child);
    }
    return true;
}

// A variant has a process for each count of threads.
const char *worker_pool_key_of(const WorkerPool *pool, const Case *item)
{
    Process process = code_process_of(pool->code, item);
    return text_format("%p\n%s\n%u", (const void *)process.launcher,
                       process.owner ? process.owner : "", process.owner ? item->threads : 0);
}

bool worker_pool_holds_at_once(const WorkerPool *pool, const GPtrArray *cases, size_t versions)
{
    g_autoptr(GHashTable) largest = g_hash_table_new(NULL, NULL);
    uint64_t bytes = 0;
    uint32_t contexts = 1;
    for (guint i = 0; i < cases->len; i++) {
        Case *item = cases->pdata[i];
        const Case *other = g_hash_table_lookup(largest, worker_pool_key_of(pool, item));
        contexts += !other && item->device == GX_GPU;
        if (other && other->host_bytes >= item->host_bytes)
            continue;
        bytes += item->host_bytes - (other ? other->host_bytes : 0);
        g_hash_table_insert(largest, (char *)worker_pool_key_of(pool, item), item);
    }
    return versions * bytes <= MOST_BYTES_IN_COPIES && versions * contexts <= most_contexts(pool);
}

// The load's flags take half a second of readings, so they are kept while the CPUs stay the same.
static void provide_placement(WorkerPool *pool)
{
    if (pool->has_placement)
        return;
    bool is_first = pool->cpus->len == 0;
    uint32_t before = pool->placement.first_cpu;
    pool->placement = load_choose_cpus(pool->machine, pool->cpus);
    pool->has_placement = true;
    if (is_first || pool->placement.first_cpu != before)
        load_window_begin(&pool->load, pool->cpus, own_cpu_s(pool));
}

// A test device's clock is not disturbed by the host's load.
static void flag_load(WorkerPool *pool, const Member *member, Round *round)
{
    if (round->status == STATUS_OK && isnan(member->worker->own_clock_s))
        flags_merge(&round->flags, load_window_flags(&pool->load, pool->cpus, own_cpu_s(pool)));
}

// A duel's versions have met the same points, and taking a visit again would favour one of them.
static void note_past(WorkerPool *pool, Member *member, const Task *task, Visit *visit)
{
    if (!member->process.owner || task->job == JOB_REFERENCE || task->job == JOB_FIRST_CALL ||
        task->job == JOB_WITHOUT_TF32)
        return;
    past_add_visit(&member->past, task, visit, member->start_s);
    if (!member->past.is_dear && visit->round.status == STATUS_OK)
        g_hash_table_add(pool->cheap_owners, (char *)member->process.owner);
    visit->may_be_bent = member->past.is_suspect =
        !pool->is_for_duel && past_may_have_bent(&member->past, task, visit);
    if (!member->worker->child)
        member->past = (ProcessPast){0};
}

bool worker_pool_measure(WorkerPool *pool, const Task *task, Visit *visit, GArray *samples_s,
                         GError **error)
{
    WaitOptions waiting = pool->waiting;
    if (clock_now_s() >= waiting.stop_at_s)
        return FAIL(error, EXIT_OUT_OF_TIME, "stopped by its budget");
    if (!code_start_helper(pool->code, &waiting.depends_on, error))
        return false;
    provide_placement(pool);
    Member *member = provide_for(pool, task, error);
    if (!member || !await_starts(pool, member, task, error) ||
        !make_room(pool, member, &task->item, error))
        return false;
    member->has_served = true;
    Task placed = *task;
    placed.placement = pool->placement;
    placed.sibling_contexts = count_contexts(pool) - has_context(member);
    double began_s = clock_now_s();
    if (!worker_measure(member->worker, &placed, waiting, visit, samples_s, error))
        return false;
    json_object_update(pool->code->loaded, member->worker->loaded);
    json_object_clear(member->worker->loaded);
    member->busy_s += clock_now_s() - began_s;
    note_past(pool, member, task, visit);
    if (!visit->may_be_bent) {
        member->rounds_s += round_own_time_s(&visit->round);
        visit->round.prepare_s += pool->replacing_s;
        pool->replacing_s = 0;
    }
    pool->offspring_cpu_s += fmax(visit->offspring_cpu_s - member->offspring_cpu_s, 0);
    member->offspring_cpu_s = visit->offspring_cpu_s;
    member->has_own_context = visit->has_context;
    member->has_left_threads = visit->has_left_threads;
    flag_load(pool, member, &visit->round);
    // A context is too dear to make again for each reference, unless its calls leave a state.
    if (task->job == JOB_REFERENCE &&
        (!has_context(member) || visit->traits.calls == CALLS_GO_ON_IN_PROCESS))
        retire(pool, pool->members->len - 1);
    // A failure may come from the helper process's death, which shows only when it is restarted.
    return visit->round.status == STATUS_OK ||
           code_start_helper(pool->code, &waiting.depends_on, error);
}
