// Functions that a language's driver calls, in a process of its own. The driver reads the clock
// round them, since a request through a pipe takes longer than many calls do.
#include "measure/callees/driven/driven.h"

#include "base/text.h"
#include "measure/calls/first_call.h"
#include "measure/job_steps.h"
#include "measure/pools.h"
#include "program/variables.h"

// A driver that has just woken has cold caches, and Octave takes microseconds to read its clock. So
// a shorter sample than this is filled up with more calls, and untimed ones lead into it. A guess.
#define LEAST_SAMPLE_S 500e-6

static struct {
    DriverProcess process;
    const char *module, *values; // that it has loaded, and made its inputs from
    const char *seed;            // for the inputs function, if there is one
    uint32_t threads;
    gx_variant variant;
    const BoundCall *bound;
    Heartbeat *heartbeat;
    Mode mode;
    bool moves; // its transfers are on the clock
    double load_s, call_s;
    uint64_t calls, calls_on_inputs; // in this visit, and of those since the inputs were made
    CallSteps first;                 // of its first call
    CallSteps sums;                  // of its later ones
} driven;

GStrv driven_environment(const json_t *function, uint32_t threads)
{
    return pools_sized_in(variables_added(g_get_environ(), json_object_get(function, "of_user")),
                          threads);
}

static const char *ask_for_calls(uint32_t untimed, uint32_t calls, CallSteps *steps)
{
    DriverProcess *process = &driven.process;
    char request[48];
    snprintf(request, sizeof request, "call\t%u\t%u\t%d", untimed, calls, driven.moves);
    const char *problem = driver_process_ask(process, request);
    if (problem)
        return problem;
    *steps = (CallSteps){.upload_s = driver_process_number(process, 0),
                         .call_s = driver_process_number(process, 1),
                         .download_s = driver_process_number(process, 2)};
    return steps->upload_s >= 0 && steps->call_s >= 0 && steps->download_s >= 0
               ? NULL
               : "its driver did not give three times";
}

// The count of untimed calls varies, or it might keep step with a slow call in every so many.
static const char *time_calls(uint32_t calls, double *elapsed_s)
{
    enum { MOST_TIMED = 1000, MOST_MORE = 3 };
    uint32_t timed = calls;
    uint32_t untimed = 0;
    if (driven.calls_on_inputs >= COMPARED_CALLS && driven.call_s * calls < LEAST_SAMPLE_S) {
        timed = (uint32_t)fmax(fmin(LEAST_SAMPLE_S / driven.call_s, MOST_TIMED), calls);
        untimed = timed / 4 + (uint32_t)g_random_int_range(1, MOST_MORE + 1);
    }
    CallSteps steps = {0};
    const char *problem = ask_for_calls(untimed, timed, &steps);
    // A clock's step may be longer than a call.
    *elapsed_s = fmax(first_call_total_s(&steps), 1e-9) * calls / timed;
    CallSteps *sums = driven.calls == 0 ? &driven.first : &driven.sums;
    sums->upload_s += steps.upload_s;
    sums->call_s += steps.call_s;
    sums->download_s += steps.download_s;
    driven.call_s = *elapsed_s / calls;
    driven.calls += calls;
    driven.calls_on_inputs += calls;
    return problem;
}

static const char *run(G_GNUC_UNUSED gx_call *call)
{
    return ask_for_calls(0, 1, &(CallSteps){0});
}

static const char *start_and_load(const json_t *function, uint32_t threads)
{
    g_auto(GStrv) environment = driven_environment(function, threads);
    const char *problem = driver_process_start(&driven.process, function, environment, threads);
    problem = problem ? problem
                      : driver_process_ask_for(&driven.process, json_object_get(function, "load"));
    driven.load_s = problem ? NAN : driver_process_number(&driven.process, 0);
    return problem || driven.load_s >= 0 ? problem : "its driver did not give the time of loading";
}

static const char *load(const Loading *loading, const gx_variant **variant,
                        G_GNUC_UNUSED Loaded *loaded)
{
    const BoundCall *bound = loading->bound;
    g_autoptr(json_t) function = json_loads(bound->module, 0, NULL);
    if (driven.module != bound->module || driven.threads != loading->threads ||
        !driven.process.pid) {
        Phase before = heartbeat_switch_to(loading->heartbeat, PHASE_IMPORT);
        driven.module = driven.values = NULL;
        const char *problem = start_and_load(function, loading->threads);
        heartbeat_send(loading->heartbeat, before);
        if (problem)
            return problem;
    }
    Mode mode = loading->item ? loading->item->mode : MODE_PAGEABLE;
    driven.values = mode == driven.mode ? driven.values : NULL; // so that it uploads what is due
    driven.mode = mode;
    driven.module = bound->module;
    driven.threads = loading->threads;
    driven.bound = bound;
    driven.heartbeat = loading->heartbeat;
    driven.moves = json_is_true(json_object_get(function, "on_gpu")) && mode_transfers(mode);
    driven.variant = (gx_variant){
        bound->name, NULL,
        GX_CPU,      GX_THREADS | GX_OWN_THREADS,
        .run = run,  .tolerance = json_number_value(json_object_get(function, "tolerance"))};
    *variant = &driven.variant;
    return NULL;
}

static const char *refuse_pinned(G_GNUC_UNUSED const gx_variant *variant, G_GNUC_UNUSED int ordinal)
{
    return mode_table[driven.mode].home == PLACE_PINNED
               ? "its language moves the data, which gpuexp cannot pin"
               : NULL;
}

static const char *make_inputs(void)
{
    g_autoptr(json_t) request = json_loads(driven.bound->values, 0, NULL);
    if (driven.seed)
        json_array_set_new(request, DRIVER_SEED_PLACE, json_string(driven.seed));
    Phase before = heartbeat_switch_to(driven.heartbeat, PHASE_INPUTS_FUNCTION);
    const char *problem = driver_process_ask_for(&driven.process, request);
    heartbeat_send(driven.heartbeat, before);
    driven.values = problem ? NULL : driven.bound->values;
    driven.calls_on_inputs = 0;
    return problem ? text_format("its inputs failed: %s", problem) : NULL;
}

static const char *begin_calls(G_GNUC_UNUSED const gx_variant *variant, G_GNUC_UNUSED gx_call *call,
                               G_GNUC_UNUSED const Rows *rows)
{
    driven.calls = driven.calls_on_inputs = 0;
    driven.first = driven.sums = (CallSteps){0};
    return driven.values == driven.bound->values ? NULL : make_inputs();
}

static const char *gather(G_GNUC_UNUSED const gx_variant *variant, gx_call *call,
                          G_GNUC_UNUSED int slot, void *const *buffers, Gathered *gathered)
{
    const char *problem =
        driven_gather(&driven.process, (const Shape *)call->point, buffers, gathered);
    for (size_t i = 0; i < MAX_BUFFERS; i++) // no input buffer shows what precision is due
        call->flag = gathered->narrower[i] ? "lower-precision" : call->flag;
    return problem;
}

static void seed_generators(uint64_t seed)
{
    driver_process_ask(&driven.process, text_format("seed\t%s", driver_seed_field(seed)));
}

static const char *nudge_inputs(uint32_t type, uint64_t seed, bool *has_moved)
{
    const char *request = text_format("nudge\t%s\t%s", type_names[type], driver_seed_field(seed));
    const char *problem = driver_process_ask(&driven.process, request);
    *has_moved = !problem && driver_process_number(&driven.process, 0) > 0;
    return problem;
}

// The inputs function has no buffer to fill. A driver that has this point's inputs makes them anew,
// and any other makes them before its first call.
static const char *renew_inputs(HelperCalls *calls, G_GNUC_UNUSED const BoundCall *bound,
                                gx_call *call)
{
    driven.seed = driver_seed_field(call->seed);
    if (driven.values != calls->shape->binding->call.values)
        driven.values = NULL;
    return driven.values ? make_inputs() : NULL;
}

static void report(Visit *visit)
{
    CallSteps *steps = &visit->round.steps;
    const CallSteps *sums = &driven.sums;
    double total_s = first_call_total_s(sums);
    if (driven.process.traceback)
        visit->traceback = g_steal_pointer(&driven.process.traceback);
    if (driven.moves && sums->upload_s > 0 && visit->round.samples > 0) {
        steps->upload_s = visit->round.median_s * sums->upload_s / total_s;
        steps->call_s = visit->round.median_s * sums->call_s / total_s;
        steps->download_s = visit->round.median_s * sums->download_s / total_s;
    }
}

// The interpreter's own start is off the clock, as Python's is.
static bool time_first_call(Measurement *m)
{
    CallSteps *steps = &m->round.steps;
    if (!measurer_provide_data(m->measurer, &m->harness) || !set_up(m) ||
        !measurement_checked_call(m, MODE_CPU, CHECK_FIRST, &m->round.first_call_s))
        return false;
    steps->load_s = driven.load_s;
    steps->call_s = driven.first.call_s;
    steps->upload_s = driven.moves ? driven.first.upload_s : NAN;
    steps->download_s = driven.moves ? driven.first.download_s : NAN;
    m->round.calls = 1;
    m->round.first_call_s += driven.load_s;
    g_array_append_val(m->samples_s, m->round.first_call_s);
    return true;
}

const Callee driven_callee = {
    .is_interpreted = true,
    .may_compile_in_calls = true,
    .threads_take_turns = true, // the worker's and the driver's do
    .load = load,
    .choose_device = refuse_pinned,
    .bind = begin_calls,
    .time_calls = time_calls,
    .gather = gather,
    .seed = seed_generators,
    .nudge_inputs = nudge_inputs,
    .call_helper = renew_inputs,
    .report = report,
    .steps = {[JOB_FIRST_CALL] = STEPS(time_first_call), [JOB_TRACE] = STEPS(driven_trace)}};
