#include "sweep/sweep.h"

#include <math.h>

#include "base/clock.h"
#include "store/manifest.h"
#include "store/store.h"
#include "sweep/forecast.h"
#include "sweep/order.h"
#include "sweep/refine.h"

#define REFINEMENT_SHARE (1.0 / 3)

enum { MAX_PASSES = 3 };

// What workers have cost beyond their rounds' own time.
typedef struct {
    double seconds;
    unsigned workers;
} Overhead;

typedef struct {
    const Sweep *sweep;
    Run *run;
    ptrdiff_t *smaller;
    Worker *worker;
    double worker_began_s, worker_rounds_s;
    Overhead overheads[2]; // of ordinary workers, and of those for a first call
    double spent_s;        // by the workers that have ended
    Pace pace;
    GArray *rounds, *samples; // the current unit's
} Loop;

static void show_progress(void *context)
{
    const Loop *loop = context;
    loop->sweep->show_progress(&loop->pace, loop->sweep->context);
}

static void end_worker(Loop *loop)
{
    if (!loop->worker)
        return;
    Overhead *overhead = &loop->overheads[loop->worker->setup.is_for_first_call];
    double own_clock_s = loop->worker->own_clock_s;
    g_clear_pointer(&loop->worker, worker_free);
    double life_s = isnan(own_clock_s) ? clock_now_s() - loop->worker_began_s : own_clock_s;
    loop->spent_s += life_s;
    overhead->seconds += fmax(life_s - loop->worker_rounds_s, 0);
    overhead->workers++;
}

// A first call gets a process of its own, with no other holding the GPU.
static bool provide_worker(Loop *loop, bool for_first_call, GError **error)
{
    if (for_first_call)
        end_worker(loop);
    if (loop->worker)
        return true;
    WorkerSetup setup = loop->sweep->worker;
    setup.is_for_first_call = for_first_call;
    loop->worker_began_s = clock_now_s();
    loop->worker_rounds_s = 0;
    loop->worker = worker_start(&setup, error);
    return loop->worker != NULL;
}

static bool ask_worker(Loop *loop, const Task *task, Round *round, GError **error)
{
    g_autoptr(GArray) times_s = loop->samples ? g_array_new(FALSE, FALSE, sizeof(double)) : NULL;
    Watch watch = {.tick = show_progress, .context = loop, .stop_at_s = loop->sweep->stop_at_s};
    if (clock_now_s() >= watch.stop_at_s)
        return FAIL(error, EXIT_OUT_OF_TIME, "stopped by its budget");
    if (!provide_worker(loop, task->item.mode == MODE_FIRST_CALL, error) ||
        !worker_measure(loop->worker, task, watch, round, times_s, error))
        return false;
    loop->worker_rounds_s += round_own_time_s(round);
    for (guint i = 0; times_s && i < times_s->len; i++) {
        Sample sample = {task->item.id, task->round, i + 1, g_array_index(times_s, double, i)};
        g_array_append_val(loop->samples, sample);
    }
    return true;
}

static bool measure_step(Loop *loop, const Case *item, GError **error)
{
    size_t index = run_index_of(loop->run, item);
    const Method *method = &loop->sweep->spec->method;
    Forecast forecast = forecast_case(loop->run, loop->smaller, index, method);
    g_autofree Binding *binding = g_new(Binding, 1);
    if (!forecast.skip_reason)
        forecast.skip_reason = code_bind(loop->sweep->code, loop->run, index, binding);
    Task task = {*item,
                 *method,
                 loop->pace.round,
                 loop->run->machine.cpu.cores,
                 forecast.expected_s,
                 forecast.slow_laps,
                 binding};
    Round round = round_without_times(STATUS_SKIPPED, forecast.skip_reason);
    round.flags = forecast.follows_timeout ? flags_add(NULL, FLAG_AFTER_TIMEOUT) : NULL;
    const char *started = time_now_utc();
    loop->pace.current = item;
    show_progress(loop);
    if (!forecast.skip_reason && !ask_worker(loop, &task, &round, error))
        return false;
    round.case_id = item->id;
    round.round = task.round;
    round.started = started;
    g_array_append_val(loop->rounds, round);
    g_array_append_val(run_rounds(loop->run, index), round);
    if (round.status == STATUS_OK)
        pace_complete(&loop->pace, item, round.median_s);
    else
        pace_give_up(&loop->pace, item, task.round);
    return true;
}

// A unit is stored whole, so that paired cases stay paired.
static bool measure_unit(Loop *loop, const GPtrArray *cases, GError **error)
{
    g_array_set_size(loop->rounds, 0);
    if (loop->samples)
        g_array_set_size(loop->samples, 0);
    for (guint i = 0; i < cases->len; i++)
        if (!measure_step(loop, cases->pdata[i], error))
            return false;
    return store_append(loop->sweep->folder, loop->rounds, loop->samples, error);
}

static bool measure_round(Loop *loop, uint32_t round, GError **error)
{
    g_autoptr(GPtrArray) units = order_units(loop->run, loop->sweep->spec->method.seed, round);
    bool measured = true;
    loop->pace.round = round;
    for (guint i = 0; measured && i < units->len; i++)
        measured = measure_unit(loop, units->pdata[i], error);
    end_worker(loop);
    return measured;
}

// Takes every wanted round, unless another like the last would pass `limit_s`.
static bool measure_pass(Loop *loop, double limit_s, GError **error)
{
    Run *run = loop->run;
    g_autofree ptrdiff_t *smaller = forecast_link_sizes(run);
    loop->smaller = smaller;
    loop->pace =
        (Pace){.pass = run->refinement.passes, .rounds = run->rounds, .began_s = clock_now_s()};
    for (size_t i = 0; i < run->cases->len; i++)
        if (order_wants(run, i, run->rounds))
            pace_expect(&loop->pace, run_case(run, i), run_rounds(run, i)->len + 1);
    double last_round_s = 0;
    for (uint32_t round = 1; round <= run->rounds; round++) {
        double began_s = loop->spent_s;
        if (began_s + last_round_s > limit_s) {
            run->refinement.end = REFINEMENT_OUT_OF_TIME;
            break;
        }
        if (!measure_round(loop, round, error))
            return false;
        last_round_s = loop->spent_s - began_s;
    }
    return true;
}

// What a kill has lost of the record, the rounds' own times make up.
static void recall_time_spent(Loop *loop)
{
    const Run *run = loop->run;
    Refinement *refinement = &loop->run->refinement;
    double own_s[2] = {0, 0};
    for (size_t i = 0; i < run->cases->len; i++) {
        refinement->passes = MAX(refinement->passes, run_case(run, i)->refinement);
        for (guint j = 0; j < run_rounds(run, i)->len; j++)
            own_s[run_case(run, i)->refinement > 0] +=
                round_own_time_s(&g_array_index(run_rounds(run, i), Round, j));
    }
    refinement->sweep_s = fmax(refinement->sweep_s, own_s[0]);
    refinement->added_s = fmax(refinement->added_s, own_s[1]);
    loop->spent_s = refinement->sweep_s + refinement->added_s;
}

static void record_time_spent(Loop *loop, bool is_refining)
{
    Refinement *refinement = &loop->run->refinement;
    double *means_s[] = {&refinement->process_s, &refinement->first_call_process_s};
    for (size_t i = 0; i < G_N_ELEMENTS(means_s); i++)
        if (loop->overheads[i].workers > 0)
            *means_s[i] = loop->overheads[i].seconds / loop->overheads[i].workers;
    if (is_refining)
        refinement->added_s = loop->spent_s - refinement->sweep_s;
    else
        refinement->sweep_s = loop->spent_s - refinement->added_s;
}

// The worker that plans the new cases goes on to measure their first round.
static bool refine_once(Loop *loop, GError **error)
{
    Run *run = loop->run;
    Refinement *refinement = &run->refinement;
    double limit_s = fmin((1 + REFINEMENT_SHARE) * refinement->sweep_s,
                          loop->spent_s + loop->sweep->stop_at_s - clock_now_s());
    Budget budget = {limit_s - loop->spent_s, refinement->process_s,
                     refinement->first_call_process_s};
    bool is_short_of_time = false;
    g_autoptr(GArray) points = refine_choose(run, &budget, &is_short_of_time);
    guint had = run->cases->len;
    if (points->len > 0 && refinement->passes < MAX_PASSES &&
        !(manifest_write(loop->sweep->folder, run, error) && provide_worker(loop, false, error) &&
          plan_more(loop->sweep->code, loop->worker, run, points, error)))
        return false;
    if (run->cases->len == had) {
        refinement->end = is_short_of_time ? REFINEMENT_OUT_OF_TIME : REFINEMENT_DONE;
        return true;
    }
    refinement->passes++;
    return store_cases(loop->sweep->folder, run, error) && measure_pass(loop, limit_s, error);
}

bool sweep_run(const Sweep *sweep, GError **error)
{
    Refinement *refinement = &sweep->run->refinement;
    g_autoptr(GArray) rounds = g_array_new(FALSE, FALSE, sizeof(Round));
    g_autoptr(GArray) samples =
        sweep->keeps_samples ? g_array_new(FALSE, FALSE, sizeof(Sample)) : NULL;
    Loop loop = {.sweep = sweep, .run = sweep->run, .rounds = rounds, .samples = samples};
    recall_time_spent(&loop);
    bool measured = measure_pass(&loop, INFINITY, error);
    record_time_spent(&loop, refinement->passes > 0);
    while (measured && sweep->refines && refinement->end == REFINEMENT_NONE) {
        measured = refine_once(&loop, error);
        end_worker(&loop);
        record_time_spent(&loop, true);
    }
    return measured;
}
