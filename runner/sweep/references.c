#include "sweep/references.h"

#include <math.h>

#include "sweep/retakes.h"
#include "workload/shared_reference.h"

// All of these are guesses.
enum { MOST_KEPT_OF_A_PROBLEM = 256 << 20, MOST_KEPT = 1 << 30 }; // bytes
enum { MEMORY_OVER_KEPT = 32 }; // cases leave a fifth of the memory free
#define LEAST_PATIENCE_S 2.0    // for a call on telling inputs, on which a loop may never end
#define PATIENCE 20             // times what the first outputs took
#define LOOK_LONGER 2           // than the variant that failed had run

// The outputs on one count of threads.
typedef struct {
    SharedOutputs shared;
    uint64_t digest;
    bool are_steps, are_serial; // as the traits had it when they were computed
    bool is_broken_off;         // since the job found that they must be computed in another way
} Computed;

typedef struct {
    Case item; // the first that asked: the values of its knobs are always the reference's
    Binding binding;
    Traits traits;
    Asking asking;
    double first_s;           // what the first outputs took
    uint64_t calls_looked_at; // for a state
    GHashTable *by_threads;   // of Computed
    uint64_t end;
    Round failure;
} Problem;

// One problem, for one task.
typedef struct {
    References *references;
    WorkerPool *pool;
    const Task *task;
    Problem *problem;
    uint32_t threads;
    double spent_s;
} Inquiry;

static void problem_free(void *problem)
{
    g_hash_table_unref(((Problem *)problem)->by_threads);
    g_free(problem);
}

References references_begin(Version version)
{
    return (References){version, g_hash_table_new_full(NULL, NULL, NULL, problem_free)};
}

void references_clear(References *references)
{
    g_hash_table_unref(references->by_problem);
    shared_reference_cut_to(references->version, 0);
}

static Inquiry inquiry_begin(References *references, WorkerPool *pool, const Task *task)
{
    char *key = (char *)point_problem_key(&task->item.point);
    if (!g_hash_table_contains(references->by_problem, key)) {
        Problem problem = {task->item, *task->binding, .asking = ASKS_ON_ALTERED_INPUTS,
                           .by_threads = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
        g_hash_table_insert(references->by_problem, key, g_memdup2(&problem, sizeof problem));
    }
    return (Inquiry){references, pool, task, g_hash_table_lookup(references->by_problem, key),
                     task->findings.depends_on_threads ? task->item.threads : task->cores};
}

static Computed *computed_of(const Inquiry *inquiry)
{
    void *key = GUINT_TO_POINTER(inquiry->threads);
    if (!g_hash_table_contains(inquiry->problem->by_threads, key))
        g_hash_table_insert(inquiry->problem->by_threads, key, g_new0(Computed, 1));
    return g_hash_table_lookup(inquiry->problem->by_threads, key);
}

// No worker reads the latest problem's outputs again: each drops its data when the problem changes.
static void keep_or_drop_latest(References *references, uint64_t available_bytes)
{
    Problem *problem = g_hash_table_lookup(references->by_problem, references->latest);
    if (problem && problem->failure.status == STATUS_OK &&
        problem->end <= MIN(MOST_KEPT, available_bytes / MEMORY_OVER_KEPT) &&
        problem->end - references->kept_bytes <= MOST_KEPT_OF_A_PROBLEM) {
        references->kept_bytes = problem->end;
    } else if (problem) {
        g_hash_table_remove_all(problem->by_threads);
        problem->failure = (Round){0};
    }
    shared_reference_cut_to(references->version, references->kept_bytes);
}

static void make_latest(const Inquiry *inquiry)
{
    References *references = inquiry->references;
    const char *key = point_problem_key(&inquiry->task->item.point);
    if (references->latest == key)
        return;
    keep_or_drop_latest(references, inquiry->pool->machine->cpu.available_bytes);
    inquiry->problem->end = references->kept_bytes;
    references->latest = key;
}

static Task job_for(const Inquiry *inquiry)
{
    Task job = *inquiry->task;
    job.job = JOB_REFERENCE;
    job.item = inquiry->problem->item;
    job.binding = &inquiry->problem->binding;
    job.shared = computed_of(inquiry)->shared;
    job.traits = inquiry->problem->traits;
    job.reference = (ReferenceJob){inquiry->threads, inquiry->problem->asking,
                                   !inquiry->references->always_asks};
    return job;
}

static bool run(Inquiry *inquiry, const Task *job, Visit *visit, GError **error)
{
    if (!retake_until_sound(inquiry->pool, job, visit, NULL, error))
        return false;
    if (visit->round.status == STATUS_OK) {
        inquiry->problem->traits = visit->traits;
        inquiry->spent_s += visit->round.prepare_s;
        inquiry->references->always_asks |= visit->traits.calls != CALLS_REPEAT;
    }
    return true;
}

// A reference that fails under a question is no worse for that, so it is only asked less.
static void note_failure(Problem *problem, uint32_t generation, const Visit *visit)
{
    if (generation == TELLING_GENERATION)
        problem->traits.is_faint = problem->traits.has_telling_inputs = false;
    else if (visit->failed_a_question && problem->asking > ASKS_NOTHING)
        problem->asking--;
    else
        problem->failure = visit->round;
}

static bool suits(const Computed *computed, const Traits *traits)
{
    return !computed->is_broken_off && computed->are_steps == traits_are_stateful(traits) &&
           computed->are_serial == traits->races;
}

// Each generation gets a new process, or a reference that keeps its result would give it twice.
static bool extend(Inquiry *inquiry, GError **error)
{
    Problem *problem = inquiry->problem;
    make_latest(inquiry);
    Task job = job_for(inquiry);
    Visit visit;
    uint32_t generation = job.shared.generations++;
    job.shared.at[generation] = problem->end;
    if (generation == TELLING_GENERATION)
        job.method.timeout_s =
            fmin(job.method.timeout_s, fmax(PATIENCE * problem->first_s, LEAST_PATIENCE_S));
    if (!run(inquiry, &job, &visit, error))
        return false;
    if (visit.round.status != STATUS_OK) {
        note_failure(problem, generation, &visit);
        return true;
    }
    Computed *computed = computed_of(inquiry);
    if (generation == FIRST_GENERATION) {
        *computed = (Computed){
            .digest = visit.outputs_digest, traits_are_stateful(&job.traits), job.traits.races};
        computed->is_broken_off = !suits(computed, &problem->traits);
        problem->first_s = visit.round.prepare_s;
        inquiry->references->is_of_no_use = visit.shared_bytes == 0;
    }
    computed->shared = visit.shared_bytes > 0 ? job.shared : computed->shared;
    problem->end += visit.shared_bytes;
    return true;
}

static bool look_again(Inquiry *inquiry, uint64_t more_calls, double more_s, GError **error)
{
    Traits *traits = &inquiry->problem->traits;
    Task job = job_for(inquiry);
    job.reference.is_second_look = true;
    job.reference.more_calls = more_calls;
    job.reference.more_s = more_s;
    bool has_run = run(inquiry, &job, &(Visit){0}, error);
    traits->is_in_doubt = false;
    return has_run;
}

// New inputs serve the guard of that name, and give the spread where there is only one input set.
static uint32_t generations_wanted(const Inquiry *inquiry)
{
    const Task *task = inquiry->task;
    const Traits *traits = &inquiry->problem->traits;
    if (traits_are_stateful(traits) ||
        (task->binding->is_declared && !binding_can_vary(task->binding)))
        return 1;
    if (task->guards & GUARD_TELLING && traits->calls == CALLS_REPEAT && traits->is_faint &&
        (traits->has_telling_inputs || traits->draws_asked <= DRAW_TELLING))
        return TELLING_GENERATION + 1;
    bool lacks_spread = traits->calls == CALLS_REPEAT && traits->draws_asked == DRAW_FIRST + 1;
    return (task->guards & GUARD_INPUTS || lacks_spread ? NEW_GENERATION : FIRST_GENERATION) + 1;
}

static bool complete(Inquiry *inquiry, GError **error)
{
    const Traits *traits = &inquiry->problem->traits;
    bool is_sound = true;
    while (is_sound && inquiry->problem->failure.status == STATUS_OK &&
           !inquiry->references->is_of_no_use) {
        Computed *computed = computed_of(inquiry);
        uint32_t had = computed->shared.generations;
        if (had > 0 && traits->is_in_doubt)
            is_sound = look_again(inquiry, 0, 0, error);
        else if (had > 0 && !suits(computed, traits))
            computed->shared.generations = 0;
        else if (had < generations_wanted(inquiry))
            is_sound = extend(inquiry, error);
        else
            break;
    }
    return is_sound;
}

// A built-in's reference is known to be a pure function, so its worker calls that itself.
static bool has_process(const References *references, const WorkerPool *pool, const Task *task)
{
    return task->binding->reference.module ||
           (pool->code->spec->is_plugin && !references->is_of_no_use);
}

bool references_provide(References *references, WorkerPool *pool, Task *task, Round *outcome,
                        GError **error)
{
    *outcome = (Round){.status = STATUS_OK};
    if (!has_process(references, pool, task))
        return true;
    Inquiry inquiry = inquiry_begin(references, pool, task);
    if (!complete(&inquiry, error))
        return false;
    const Round *failure = &inquiry.problem->failure;
    outcome->prepare_s = inquiry.spent_s;
    // A plug-in's worker has the reference too, and needs no room in a file for its outputs.
    if (failure->status == STATUS_CRASHED && !task->binding->reference.module)
        return true;
    task->shared = computed_of(&inquiry)->shared;
    task->traits = inquiry.problem->traits;
    *outcome = failure->status == STATUS_OK ? *outcome : *failure;
    return true;
}

bool references_stop_putting_off(References *references, const Task *task)
{
    if (!task->traits.is_put_off)
        return false;
    Problem *problem =
        g_hash_table_lookup(references->by_problem, point_problem_key(&task->item.point));
    g_hash_table_remove_all(problem->by_threads);
    problem->traits = (Traits){0};
    return references->always_asks = true;
}

bool references_explain(References *references, WorkerPool *pool, Task *task, const Visit *visit,
                        double took_s, bool *explains, GError **error)
{
    *explains = false;
    if (task->shared.generations == 0)
        return true;
    Inquiry inquiry = inquiry_begin(references, pool, task);
    Traits *traits = &inquiry.problem->traits;
    if (traits->looks > 0 && traits->calls == CALLS_REPEAT &&
        (traits->looks == 1 ||
         visit->calls_made > LOOK_LONGER * inquiry.problem->calls_looked_at)) {
        inquiry.problem->calls_looked_at = LOOK_LONGER * visit->calls_made;
        if (!look_again(&inquiry, LOOK_LONGER * visit->calls_made, LOOK_LONGER * took_s, error))
            return false;
    }
    *explains = traits->calls != task->traits.calls || traits->races != task->traits.races;
    if (*explains || task->item.device != GX_CPU || task->item.threads == inquiry.threads ||
        traits->is_on_gpu || traits->races)
        return true;
    uint64_t digest = computed_of(&inquiry)->digest;
    inquiry.threads = task->item.threads;
    if (computed_of(&inquiry)->shared.generations == 0 && !extend(&inquiry, error))
        return false;
    *explains =
        computed_of(&inquiry)->shared.generations > 0 && computed_of(&inquiry)->digest != digest;
    task->findings.depends_on_threads = *explains;
    inquiry.problem->failure =
        (Round){0}; // on those threads only, which the other cases can do without
    return true;
}
