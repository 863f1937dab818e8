#include "sweep/unit.h"

#include <math.h>

#include "analyse/baseline.h"
#include "store/store.h"
#include "sweep/forecast.h"
#include "sweep/visits.h"

#define BASELINE_SHARE 0.25 // of a unit's time, what revisits to its baseline may add

typedef struct {
    Executor *executor;
    const Proposal *proposal;
    Run *run;
    GPtrArray *cases; // in the order of their first visits
    GArray *visits;   // of Visits, for those that have had one
} Unit;

static size_t index_at(const Unit *unit, guint place)
{
    return run_index_of(unit->run, unit->cases->pdata[place]);
}

static Visits *visits_at(const Unit *unit, guint place)
{
    return &g_array_index(unit->visits, Visits, place);
}

static uint32_t page_threads_of(const Executor *executor, const Case *item)
{
    return executor->pages_follow_threads ? MAX(item->threads, 1) : 0;
}

static Effort effort_for(const Need *need)
{
    if (need->is_brief)
        return EFFORT_BRIEF;
    return need->is_long_loser ? EFFORT_LEAST : EFFORT_FULL;
}

static Visits begin_visits(const Unit *unit, size_t index)
{
    const Run *run = unit->run;
    const Method *method = &unit->proposal->spec->method;
    Forecast forecast = forecast_case(run, unit->proposal->costs.smaller, index, method);
    Visits visits = visits_begin(
        &(Task){*run_case(run, index), *method, run_rounds(run, index)->len + 1,
                run->machine.cpu.cores, forecast.expected_s, forecast.slow_laps,
                .effort = effort_for(&unit->proposal->needs[index]),
                .page_threads = page_threads_of(unit->executor, run_case(run, index))});
    if (forecast.skip.cause)
        visits_add(&visits, &(Visit){round_skipped(forecast.skip)});
    return visits;
}

static bool visit_next(const Unit *unit, guint place, GError **error)
{
    Executor *executor = unit->executor;
    const SweepRequest *request = executor->request;
    Visits *visits = visits_at(unit, place);
    if (visits_are_over(visits))
        return true;
    g_autofree Binding *binding = g_new(Binding, 1);
    const char *problem = code_bind(request->code, unit->run, index_at(unit, place), binding);
    Task task = visits->task;
    task.binding = binding;
    Visit visit = {round_skipped((Skip){SKIP_UNBUILDABLE, problem})};
    executor->eta.current = unit->cases->pdata[place];
    request->show_progress(&executor->eta, request->context);
    if (!problem && !worker_pool_measure(&executor->pool, &task, &visit, visits->samples_s, error))
        return false;
    visits_add(visits, &visit);
    return true;
}

// The baseline's noise is in every speedup, so it is worth visits even if its calls are long.
static void favour_baseline(const Unit *unit, guint begin, guint end)
{
    Visits *fastest = NULL;
    double unit_s = 0;
    for (guint place = begin; place < end; place++) {
        Visits *visits = visits_at(unit, place);
        unit_s += round_own_time_s(&visits->round);
        if (visits->round.status == STATUS_OK &&
            baseline_has_candidate(unit->run, &visits->task.item) &&
            (!fastest || visits->round.median_s < fastest->round.median_s))
            fastest = visits;
    }
    if (fastest)
        visits_extend(fastest, BASELINE_SHARE * unit_s);
}

// Every case has its first visit before any has its second, and so on.
static bool visit_in_turn(const Unit *unit, guint begin, guint end, GError **error)
{
    for (guint place = begin; place < end; place++) {
        size_t index = index_at(unit, place);
        g_array_append_vals(unit->visits, (Visits[]){begin_visits(unit, index)}, 1);
        if (!visit_next(unit, place, error))
            return false;
        const Round *first = &visits_at(unit, place)->round;
        eta_note_round(&unit->executor->eta, &unit->proposal->costs, index,
                       unit->proposal->more[index],
                       first->status == STATUS_OK ? round_own_time_s(first) : NAN);
    }
    favour_baseline(unit, begin, end);
    for (int visit = 1; visit < MOST_LONE_VISITS; visit++)
        for (guint place = begin; place < end; place++)
            if (!visit_next(unit, place, error))
                return false;
    return true;
}

// Where each thread count needs pages of its own, its cases have all their visits together, so that
// its data is made once. The counts come in the order in which the shuffle first has them.
static bool visit_all(const Unit *unit, const GPtrArray *cases, GError **error)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (guint first = 0; first < cases->len; first++) {
        uint32_t threads = page_threads_of(unit->executor, cases->pdata[first]);
        guint begin = unit->cases->len;
        if (!g_hash_table_add(done, GUINT_TO_POINTER(threads)))
            continue;
        for (guint i = first; i < cases->len; i++)
            if (page_threads_of(unit->executor, cases->pdata[i]) == threads)
                g_ptr_array_add(unit->cases, cases->pdata[i]);
        if (!visit_in_turn(unit, begin, unit->cases->len, error))
            return false;
    }
    return true;
}

static bool store_unit(const Unit *unit, GError **error)
{
    const SweepRequest *request = unit->executor->request;
    g_autoptr(GArray) rounds = g_array_new(FALSE, FALSE, sizeof(Round));
    g_autoptr(GArray) samples =
        request->keeps_samples ? g_array_new(FALSE, FALSE, sizeof(Sample)) : NULL;
    for (guint place = 0; place < unit->cases->len; place++) {
        const Visits *visits = visits_at(unit, place);
        Round round = visits->round;
        round.batch = unit->executor->eta.batch;
        round.is_heat = unit->proposal->needs[index_at(unit, place)].is_heat;
        g_array_append_val(rounds, round);
        run_add_round(unit->run, index_at(unit, place), &round);
        for (guint i = 0; samples && i < visits->samples_s->len; i++) {
            Sample sample = {round.case_id, round.round, i + 1,
                             g_array_index(visits->samples_s, double, i)};
            g_array_append_val(samples, sample);
        }
    }
    return store_append(request->folder, rounds, samples, error);
}

bool unit_measure(Executor *executor, const Proposal *proposal, const GPtrArray *cases,
                  GError **error)
{
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    g_autoptr(GArray) visits = g_array_new(FALSE, FALSE, sizeof(Visits));
    g_array_set_clear_func(visits, (GDestroyNotify)visits_clear);
    Unit unit = {executor, proposal, proposal->run, ordered, visits};
    return visit_all(&unit, cases, error) && store_unit(&unit, error);
}
