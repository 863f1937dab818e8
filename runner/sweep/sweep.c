#include "sweep/sweep.h"

#include <math.h>

#include "analyse/precision.h"
#include "base/clock.h"
#include "store/manifest.h"
#include "store/store.h"
#include "sweep/forecast.h"
#include "sweep/order.h"
#include "sweep/refine.h"
#include "sweep/unit.h"

#define REFINEMENT_SHARE (1.0 / 3)

enum { MAX_PASSES = 3 };

static void show_progress(void *context)
{
    const Loop *loop = context;
    loop->sweep->show_progress(&loop->pace, loop->sweep->context);
}

static bool measure_round(Loop *loop, uint32_t round, GError **error)
{
    g_autoptr(GPtrArray) units =
        order_units(loop->sweep->run, loop->sweep->spec->method.seed, round);
    bool measured = true;
    loop->pace.round = round;
    for (guint i = 0; measured && i < units->len; i++)
        measured = unit_measure(loop, units->pdata[i], error);
    crew_end_worker(&loop->crew);
    return measured;
}

// Takes every wanted round, unless another like the last would pass `limit_s`.
static bool measure_pass(Loop *loop, double limit_s, GError **error)
{
    Run *run = loop->sweep->run;
    g_autofree ptrdiff_t *smaller = forecast_link_sizes(run);
    loop->smaller = smaller;
    loop->pace = (Pace){.is_refining = run->refinement.passes > 0 && !run->most_chosen_rounds,
                        .rounds = run_most_rounds(run),
                        .began_s = clock_now_s()};
    for (size_t i = 0; i < run->cases->len; i++) {
        uint32_t wanted = run_rounds_wanted(run, run_case(run, i));
        if (order_wants(run, i, wanted))
            pace_expect(&loop->pace, run_case(run, i), run_rounds(run, i)->len + 1, wanted);
    }
    double last_round_s = 0;
    for (uint32_t round = 1; round <= loop->pace.rounds; round++) {
        double began_s = loop->crew.spent_s;
        if (began_s + last_round_s > limit_s) {
            run->refinement.end = REFINEMENT_OUT_OF_TIME;
            break;
        }
        if (!measure_round(loop, round, error))
            return false;
        last_round_s = loop->crew.spent_s - began_s;
    }
    return true;
}

// What a kill has lost of the record, the rounds' own times make up.
static void recall_time_spent(Loop *loop)
{
    const Run *run = loop->sweep->run;
    Refinement *refinement = &loop->sweep->run->refinement;
    double own_s[2] = {0, 0};
    for (size_t i = 0; i < run->cases->len; i++) {
        refinement->passes = MAX(refinement->passes, run_case(run, i)->refinement);
        for (guint j = 0; j < run_rounds(run, i)->len; j++)
            own_s[run_case(run, i)->refinement > 0] +=
                round_own_time_s(&g_array_index(run_rounds(run, i), Round, j));
    }
    refinement->sweep_s = fmax(refinement->sweep_s, own_s[0]);
    refinement->added_s = fmax(refinement->added_s, own_s[1]);
    loop->crew.spent_s = refinement->sweep_s + refinement->added_s;
}

static void record_time_spent(Loop *loop, bool is_refining)
{
    Refinement *refinement = &loop->sweep->run->refinement;
    double *means_s[] = {&refinement->process_s, &refinement->first_call_process_s};
    for (size_t i = 0; i < G_N_ELEMENTS(means_s); i++)
        if (loop->crew.overheads[i].workers > 0)
            *means_s[i] = loop->crew.overheads[i].seconds / loop->crew.overheads[i].workers;
    if (is_refining)
        refinement->added_s = loop->crew.spent_s - refinement->sweep_s;
    else
        refinement->sweep_s = loop->crew.spent_s - refinement->added_s;
}

// The worker that plans the new cases goes on to measure their first round.
static bool refine_once(Loop *loop, GError **error)
{
    Run *run = loop->sweep->run;
    Refinement *refinement = &run->refinement;
    double limit_s = fmin((1 + REFINEMENT_SHARE) * refinement->sweep_s,
                          loop->crew.spent_s + loop->sweep->stop_at_s - clock_now_s());
    Budget budget = {limit_s - loop->crew.spent_s, refinement->process_s,
                     refinement->first_call_process_s};
    bool is_short_of_time = false;
    g_autoptr(GArray) points = refine_choose(run, &budget, &is_short_of_time);
    guint had = run->cases->len;
    if (points->len > 0 && refinement->passes < MAX_PASSES &&
        !(manifest_write(loop->sweep->folder, run, error) &&
          crew_provide_worker(&loop->crew, false, error) &&
          plan_more(loop->sweep->code, loop->crew.worker, run, points, error)))
        return false;
    if (run->cases->len == had) {
        refinement->end = is_short_of_time ? REFINEMENT_OUT_OF_TIME : REFINEMENT_DONE;
        return true;
    }
    refinement->passes++;
    return store_cases(loop->sweep->folder, run, error) && measure_pass(loop, limit_s, error);
}

static bool sweep_and_refine(Loop *loop, GError **error)
{
    const Refinement *refinement = &loop->sweep->run->refinement;
    recall_time_spent(loop);
    bool measured = measure_pass(loop, INFINITY, error);
    record_time_spent(loop, refinement->passes > 0);
    while (measured && loop->sweep->refines && refinement->end == REFINEMENT_NONE) {
        measured = refine_once(loop, error);
        crew_end_worker(&loop->crew);
        record_time_spent(loop, true);
    }
    return measured;
}

static bool choose_rounds(const Sweep *sweep, GError **error)
{
    precision_choose_rounds(sweep->run, sweep->budget_share * (sweep->stop_at_s - clock_now_s()));
    return manifest_write(sweep->folder, sweep->run, error) &&
           store_cases(sweep->folder, sweep->run, error);
}

bool sweep_run(const Sweep *sweep, GError **error)
{
    Loop loop = {.sweep = sweep, .crew.setup = sweep->worker};
    loop.crew.watch =
        (Watch){.tick = show_progress, .context = &loop, .stop_at_s = sweep->stop_at_s};
    crew_adopt_worker(&loop.crew, sweep->first_worker);
    if (sweep->run->most_chosen_rounds > 0)
        return measure_pass(&loop, INFINITY, error);
    return sweep_and_refine(&loop, error) &&
           (sweep->run->precision == 0 ||
            (choose_rounds(sweep, error) && measure_pass(&loop, INFINITY, error)));
}
