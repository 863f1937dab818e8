// A small histogram on the scripted device, with a variant on each side for every way to go wrong.
// A CPU call costs `item_ns` for each item; a kernel, a hundredth of that.
#include <glib.h>
#include <omp.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "gpuexp.h"
#include "scripted/scripted.h"
#include "workloads/state.h"

enum { BINS = 16, HANDFUL = 6, MOST_COUNTED = 24, KEYS = 0, COUNTS = 1 };
enum { PARAM_ITEM_NS, PARAM_SLOW_FACTOR };

// clang-format off
#define BEHAVIOURS(X) \
    X(good) X(twice) X(wrong_bin) X(idle) X(once) X(accumulates) X(memoises) X(overruns) \
    X(overruns_scratch) X(changes_input) X(crashes) X(exits) X(hangs) X(errs) X(declines) \
    X(fails_setup) X(crashes_in_accepts) X(wrong_later) X(slow_flat) X(slow_falling) \
    X(slow_in_process) X(ever_falling) X(prints) X(other_stream) X(waits) X(spoils) \
    X(reports_team) \
    X(slow_when_large) X(hangs_once) X(unlucky_at_first) X(slow_for_many) X(falls_in_one_visit) X(wrong_when_revisited)
// clang-format on

#define AS_ENUM(name) name,
typedef enum { BEHAVIOURS(AS_ENUM) } Behaviour;

typedef struct {
    Behaviour behaviour;
    bool on_gpu;
    uint64_t earlier_setups; // of this variant, in this process
    uint64_t calls;
    uint64_t remembered[BINS];
} State;

typedef struct {
    State *state;
    uint64_t call, size;
    uint32_t *keys;
    uint64_t *counts;
    char *scratch;
} Job;

static const char *shape(gx_point *point)
{
    point->add_buffer(point, "keys", GX_U32, GX_IN, point->size);
    point->add_buffer(point, "counts", GX_U64, GX_OUT, BINS);
    point->items = (double)point->size;
    point->bytes = 4 * point->items;
    return NULL;
}

static void fill(const gx_call *call)
{
    uint64_t bits = call->seed;
    for (uint64_t i = 0; i < call->point->size; i++) {
        bits = bits * 6364136223846793005U + 1;
        ((uint32_t *)call->buf[KEYS])[i] = (uint32_t)(bits >> 60);
    }
}

// Of many keys it counts a sample, back from the last: the scripted clock allows far more calls
// than a real one would.
static void add_counts(const uint32_t *keys, uint64_t size, uint64_t *counts)
{
    uint64_t stride = size / MOST_COUNTED + 1;
    for (uint64_t i = (size - 1) % stride; i < size; i += stride)
        counts[keys[i] % BINS]++;
}

static const char *reference(gx_call *call)
{
    memset(call->buf[COUNTS], 0, BINS * sizeof(uint64_t));
    add_counts(call->buf[KEYS], call->point->size, call->buf[COUNTS]);
    return NULL;
}

// True in every process but the first to ask.
static bool is_later_process(void)
{
    static int answer = -1;
    if (answer < 0) {
        answer = g_file_test("visited", G_FILE_TEST_EXISTS);
        g_file_set_contents("visited", "", 0, NULL);
    }
    return answer;
}

static void work(void *arguments)
{
    const Job *job = arguments;
    Behaviour behaviour = job->state->behaviour;
    if (behaviour == idle || (behaviour == once && job->call > 0))
        return;
    if (behaviour != accumulates)
        memset(job->counts, 0, sizeof job->state->remembered);
    add_counts(job->keys, job->size, job->counts);
    if (behaviour == memoises && job->call == 0)
        memcpy(job->state->remembered, job->counts, sizeof job->state->remembered);
    if (behaviour == memoises)
        memcpy(job->counts, job->state->remembered, sizeof job->state->remembered);
    if (behaviour == wrong_bin || (behaviour == wrong_later && is_later_process()))
        job->counts[3]++;
    if (behaviour == wrong_when_revisited && job->state->earlier_setups == 1)
        job->counts[3]++;
    if (behaviour == overruns)
        job->counts[BINS] = 0;
    if (behaviour == overruns_scratch)
        job->scratch[100] = 0;
    if (behaviour == changes_input)
        job->keys[0] += BINS;
}

static double cost_factor(const gx_call *call, const State *state)
{
    static uint64_t calls_in_process;
    double slow = call->point->param[PARAM_SLOW_FACTOR].f;
    switch (state->behaviour) {
    case twice:
        return 2;
    case slow_flat:
        return state->calls < HANDFUL ? slow : 1;
    case slow_for_many:
        return state->calls < 100 ? slow : 1;
    case slow_when_large:
        return state->calls < HANDFUL && call->point->size >= 4000 ? slow : 1;
    case slow_falling:
        return state->calls < HANDFUL ? 1 + (slow - 1) * (double)(HANDFUL - state->calls) / HANDFUL
                                      : 1;
    case slow_in_process:
        return calls_in_process++ < HANDFUL ? slow : 1;
    case unlucky_at_first:
        return state->earlier_setups == 0 ? slow : 1;
    case falls_in_one_visit: // once the warm-up is over
        return state->earlier_setups == 1 ? 1 / (1 + (double)(MAX(state->calls, 60) - 60) / 20) : 1;
    case ever_falling:
        return 1 / (1 + (double)state->calls);
    default:
        return 1;
    }
}

static void report_team(const gx_call *call)
{
#pragma omp parallel
    {
        cpu_set_t allowed;
        sched_getaffinity(0, sizeof allowed, &allowed);
        fprintf(stderr, "team of %d for %u: %d allowed, on %d\n", omp_get_num_threads(),
                call->threads, CPU_COUNT(&allowed), sched_getcpu());
    }
}

// A sanitizer would take the signal for a finding.
static void crash(void)
{
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

static const char *misbehave(const gx_call *call, const State *state)
{
    if (state->behaviour == crashes)
        crash();
    if (state->behaviour == exits)
        _exit(0);
    bool is_first_hang = state->behaviour == hangs_once && call->point->size >= 4000 &&
                         !g_file_test("hanging", G_FILE_TEST_EXISTS);
    if (state->behaviour == hangs || is_first_hang) {
        g_file_set_contents("hanging", "", 0, NULL);
        for (;;)
            pause();
    }
    if (state->behaviour == spoils)
        scripted_spoil_context();
    if (state->behaviour == prints && state->calls == 0)
        puts("{\"status\": \"wrong\"}");
    if (state->behaviour == reports_team && state->calls == 0)
        report_team(call);
    return state->behaviour == errs ? "=1+1, \"said\"\nthe variant" : NULL;
}

// A test changes the code by writing other digits into a copy of the module.
static double kernel_factor(void)
{
    static const char digits[] = "kernel factor 1.000000";
    const char *volatile text = digits;
    static double factor;
    return factor ? factor : (factor = g_ascii_strtod(strrchr(text, ' '), NULL));
}

static const char *run(gx_call *call)
{
    State *state = call->state;
    const char *problem = misbehave(call, state);
    double cost_s = 1e-9 * call->point->param[PARAM_ITEM_NS].f * (double)call->point->size *
                    cost_factor(call, state);
    Job job = {state,           state->calls++,    call->point->size,
               call->buf[KEYS], call->buf[COUNTS], call->scratch};
    if (!state->on_gpu) {
        scripted_spend(cost_s / call->threads);
        work(&job);
        return problem;
    }
    job.keys = scripted_memory(job.keys);
    job.counts = scripted_memory(job.counts);
    job.scratch = scripted_memory(job.scratch);
    scripted_launch(state->behaviour == other_stream ? OTHER_STREAM : GIVEN_STREAM,
                    kernel_factor() * cost_s / 100 * (call->block[0] == 64 ? 3 : 1), work, &job,
                    sizeof job);
    if (state->behaviour == waits)
        scripted_wait();
    return problem;
}

static const char *accept(gx_call *call, Behaviour behaviour, bool on_gpu)
{
    if (behaviour == crashes_in_accepts)
        crash();
    call->scratch_bytes = 100;
    if (on_gpu && call->block[0] == 0)
        call->block[0] = 256;
    return behaviour == declines ? "not today" : NULL;
}

static const char *set_up(gx_call *call, Behaviour behaviour)
{
    if (behaviour == fails_setup)
        return "no handle";
    static uint64_t setups[wrong_when_revisited + 1][2];
    bool on_gpu = call->stream != NULL;
    // It must stay off the clock. Only a quick one lets a case have several visits.
    scripted_spend(g_getenv("TALLY_QUICK_SETUP") ? 1e-3 : 1);
    State state = {behaviour, on_gpu, setups[behaviour][on_gpu]++};
    call->state = state_new(&state, sizeof state);
    return NULL;
}

static void teardown(gx_call *call)
{
    g_free(call->state);
}

#define AS_CALLBACKS(name)                               \
    static const char *cpu_accepts_##name(gx_call *call) \
    {                                                    \
        return accept(call, name, false);                \
    }                                                    \
    static const char *gpu_accepts_##name(gx_call *call) \
    {                                                    \
        return accept(call, name, true);                 \
    }                                                    \
    static const char *setup_##name(gx_call *call)       \
    {                                                    \
        return set_up(call, name);                       \
    }
BEHAVIOURS(AS_CALLBACKS)

#define FLAGS(name, when_good) ((name) == good ? (when_good) : GX_ONLY_WHEN_NAMED)
#define AS_VARIANTS(name)                                                                 \
    {#name,                                                                               \
     "",                                                                                  \
     GX_CPU,                                                                              \
     FLAGS(name, GX_THREADS) | ((name) == reports_team ? GX_THREADS : 0),                 \
     cpu_accepts_##name,                                                                  \
     setup_##name,                                                                        \
     run,                                                                                 \
     teardown},                                                                           \
        {#name,        "",  GX_GPU,  FLAGS(name, GX_BLOCK | GX_GRID), gpu_accepts_##name, \
         setup_##name, run, teardown},

static const gx_variant variants[] = {BEHAVIOURS(AS_VARIANTS){0}};
static const gx_param params[] = {
    {"item_ns", "", "10", GX_REAL, 0, 1e12, NULL},
    {"slow_factor", "", "20", GX_REAL, 1, 1e6, NULL},
    {0},
};
static const gx_workload workload = {"", params, shape, fill, reference, NULL};

GX_MODULE("tally", &workload, variants, NULL);
