#include "sweep/sweep.h"

#include "analyse/contest.h"
#include "base/text.h"
#include "store/store.h"
#include "sweep/forecast.h"

typedef struct {
    const Sweep *sweep;
    Run *run;
    ptrdiff_t *smaller;
    GRand *random;
    Worker *worker;
    Pace pace;
    GArray *rounds, *samples; // the current point's
} Loop;

static void show_progress(void *context)
{
    const Loop *loop = context;
    loop->sweep->show_progress(&loop->pace, loop->sweep->context);
}

static void shuffle(GPtrArray *items, GRand *random)
{
    for (guint left = items->len; left > 1; left--) {
        gint32 chosen = g_rand_int_range(random, 0, (gint32)left);
        void *swapped = items->pdata[chosen];
        items->pdata[chosen] = items->pdata[left - 1];
        items->pdata[left - 1] = swapped;
    }
}

static bool is_wanted(const Run *run, size_t index, uint32_t round)
{
    const char *reason = NULL;
    Status status = case_status(run, index, &reason);
    return (status == STATUS_OK || status == STATUS_PENDING) && run_rounds(run, index)->len < round;
}

static int compare_point_sizes(const void *a, const void *b)
{
    const Case *first = (*(GPtrArray *const *)a)->pdata[0];
    const Case *second = (*(GPtrArray *const *)b)->pdata[0];
    return (first->point.size > second->point.size) - (first->point.size < second->point.size);
}

// Each point is a GPtrArray of its wanted cases. The first round takes sizes in rising order, so
// that smaller ones can predict larger ones.
static GPtrArray *order_points(Loop *loop, uint32_t round)
{
    GPtrArray *points = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    GPtrArray *cases = NULL;
    for (size_t i = 0; i < loop->run->cases->len; i++) {
        Case *item = run_case(loop->run, i);
        if (!is_wanted(loop->run, i, round))
            continue;
        if (!cases || !point_equal(&item->point, &((const Case *)cases->pdata[0])->point))
            g_ptr_array_add(points, cases = g_ptr_array_new());
        g_ptr_array_add(cases, item);
    }
    shuffle(points, loop->random);
    if (round == 1)
        g_ptr_array_sort(points, compare_point_sizes);
    return points;
}

static bool ask_worker(Loop *loop, const Task *task, Round *round, GError **error)
{
    g_autoptr(GArray) times_s = loop->samples ? g_array_new(FALSE, FALSE, sizeof(double)) : NULL;
    if (!loop->worker)
        loop->worker = worker_start(&loop->sweep->worker, error);
    Watch watch = {.tick = show_progress, .context = loop};
    if (!loop->worker || !worker_measure(loop->worker, task, watch, round, times_s, error))
        return false;
    for (guint i = 0; times_s && i < times_s->len; i++) {
        Sample sample = {task->item.id, task->round, i + 1, g_array_index(times_s, double, i)};
        g_array_append_val(loop->samples, sample);
    }
    return true;
}

static bool measure_step(Loop *loop, const Case *item, GError **error)
{
    size_t index = (size_t)(item - run_case(loop->run, 0));
    const Method *method = &loop->sweep->method;
    Forecast forecast = forecast_case(loop->run, loop->smaller, index, method);
    Task task = {*item,
                 *method,
                 loop->pace.round,
                 loop->run->machine.cpu.cores,
                 forecast.expected_s,
                 forecast.slow_laps};
    Round round = round_without_times(STATUS_SKIPPED, forecast.skip_reason);
    round.flags = forecast.follows_timeout ? text_keep(FLAG_AFTER_TIMEOUT) : NULL;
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

// One point in one round is the unit that is stored, so that paired cases stay paired.
static bool measure_point(Loop *loop, GPtrArray *cases, GError **error)
{
    g_array_set_size(loop->rounds, 0);
    if (loop->samples)
        g_array_set_size(loop->samples, 0);
    shuffle(cases, loop->random);
    for (guint i = 0; i < cases->len; i++)
        if (!measure_step(loop, cases->pdata[i], error))
            return false;
    return store_append(loop->sweep->folder, loop->rounds, loop->samples, error);
}

static bool measure_round(Loop *loop, uint32_t round, GError **error)
{
    uint64_t seed = loop->sweep->method.seed;
    g_rand_set_seed_array(loop->random, (guint32[]){(guint32)seed, (guint32)(seed >> 32), round},
                          3);
    g_autoptr(GPtrArray) points = order_points(loop, round);
    bool measured = true;
    loop->pace.round = round;
    for (guint i = 0; measured && i < points->len; i++)
        measured = measure_point(loop, points->pdata[i], error);
    g_clear_pointer(&loop->worker, worker_free);
    return measured;
}

bool sweep_run(const Sweep *sweep, GError **error)
{
    Run *run = sweep->run;
    g_autofree ptrdiff_t *smaller = forecast_link_sizes(run);
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    g_autoptr(GArray) rounds = g_array_new(FALSE, FALSE, sizeof(Round));
    g_autoptr(GArray) samples =
        sweep->keeps_samples ? g_array_new(FALSE, FALSE, sizeof(Sample)) : NULL;
    Loop loop = {sweep,  run,    smaller,
                 random, NULL,   {.rounds = run->rounds, .began_s = pace_clock_s()},
                 rounds, samples};
    for (size_t i = 0; i < run->cases->len; i++)
        if (is_wanted(run, i, run->rounds))
            pace_expect(&loop.pace, run_case(run, i), run_rounds(run, i)->len + 1);
    for (uint32_t round = 1; round <= run->rounds; round++)
        if (!measure_round(&loop, round, error))
            return false;
    return true;
}
