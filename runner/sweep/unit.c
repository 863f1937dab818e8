#include "sweep/unit.h"

#include "analyse/baseline.h"
#include "store/store.h"
#include "sweep/forecast.h"
#include "sweep/visits.h"

#define BASELINE_SHARE 0.25 // of a unit's time, what revisits to its baseline may add

static Visits begin_visits(const Loop *loop, const Case *item)
{
    const Run *run = loop->sweep->run;
    const Method *method = &loop->sweep->spec->method;
    Forecast forecast = forecast_case(run, loop->smaller, run_index_of(run, item), method);
    Visits visits = visits_begin(&(Task){*item, *method, loop->pace.round, run->machine.cpu.cores,
                                         forecast.expected_s, forecast.slow_laps});
    Round skipped = round_without_times(STATUS_SKIPPED, forecast.skip_reason);
    skipped.flags = forecast.follows_timeout ? flags_add(NULL, FLAG_AFTER_TIMEOUT) : NULL;
    if (forecast.skip_reason)
        visits_add(&visits, &skipped);
    return visits;
}

static bool visit_case(Loop *loop, const Case *item, Visits *visits, GError **error)
{
    const Sweep *sweep = loop->sweep;
    if (visits_are_over(visits))
        return true;
    g_autofree Binding *binding = g_new(Binding, 1);
    const char *problem =
        code_bind(sweep->code, sweep->run, run_index_of(sweep->run, item), binding);
    Task task = visits->task;
    task.binding = binding;
    Round visit = round_without_times(STATUS_SKIPPED, problem);
    loop->pace.current = item;
    sweep->show_progress(&loop->pace, sweep->context);
    if (!problem && !crew_measure(&loop->crew, &task, &visit, visits->samples_s, error))
        return false;
    visits_add(visits, &visit);
    return true;
}

static void note_pace(Loop *loop, const Case *item, const Round *round)
{
    uint32_t last_round = run_rounds_wanted(loop->sweep->run, item);
    if (round->status == STATUS_OK)
        pace_complete(&loop->pace, item, round->median_s);
    else
        pace_give_up(&loop->pace, item, loop->pace.round, last_round);
}

// The baseline's noise is in every speedup, so it is worth visits even if its calls are long.
static void favour_baseline(const Run *run, GArray *all)
{
    Visits *fastest = NULL;
    double unit_s = 0;
    for (guint i = 0; i < all->len; i++) {
        Visits *visits = &g_array_index(all, Visits, i);
        unit_s += round_own_time_s(&visits->round);
        if (visits->round.status == STATUS_OK && baseline_has_candidate(run, &visits->task.item) &&
            (!fastest || visits->round.median_s < fastest->round.median_s))
            fastest = visits;
    }
    if (fastest)
        visits_extend(fastest, BASELINE_SHARE * unit_s);
}

// Every case has its first visit before any has its second, and so on.
static bool visit_all(Loop *loop, const GPtrArray *cases, GArray *all, GError **error)
{
    for (guint i = 0; i < cases->len; i++) {
        g_array_append_vals(all, (Visits[]){begin_visits(loop, cases->pdata[i])}, 1);
        if (!visit_case(loop, cases->pdata[i], &g_array_index(all, Visits, i), error))
            return false;
        note_pace(loop, cases->pdata[i], &g_array_index(all, Visits, i).round);
    }
    favour_baseline(loop->sweep->run, all);
    for (int visit = 1; visit < MOST_LONE_VISITS; visit++)
        for (guint i = 0; i < cases->len; i++)
            if (!visit_case(loop, cases->pdata[i], &g_array_index(all, Visits, i), error))
                return false;
    return true;
}

bool unit_measure(Loop *loop, const GPtrArray *cases, GError **error)
{
    const Sweep *sweep = loop->sweep;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Visits));
    g_autoptr(GArray) rounds = g_array_new(FALSE, FALSE, sizeof(Round));
    g_autoptr(GArray) samples =
        sweep->keeps_samples ? g_array_new(FALSE, FALSE, sizeof(Sample)) : NULL;
    g_array_set_clear_func(all, (GDestroyNotify)visits_clear);
    if (!visit_all(loop, cases, all, error))
        return false;
    for (guint i = 0; i < cases->len; i++) {
        const Visits *visits = &g_array_index(all, Visits, i);
        const Round *round = &visits->round;
        g_array_append_vals(rounds, round, 1);
        g_array_append_vals(run_rounds(sweep->run, run_index_of(sweep->run, cases->pdata[i])),
                            round, 1);
        for (guint j = 0; samples && j < visits->samples_s->len; j++) {
            Sample sample = {round->case_id, round->round, j + 1,
                             g_array_index(visits->samples_s, double, j)};
            g_array_append_val(samples, sample);
        }
    }
    return store_append(sweep->folder, rounds, samples, error);
}
