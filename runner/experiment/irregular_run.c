#include "experiment/irregular_run.h"

#include <math.h>

#include "base/files.h"
#include "base/signals.h"
#include "experiment/inner_run.h"
#include "plan/plan.h"
#include "present/warning.h"
#include "runtime/process_choice.h"
#include "store/manifest.h"
#include "sweep/irregular_sizes.h"
#include "sweep/policies.h"

// A step has hung once it has taken this many times a whole round at the round size, and this much
// more. An interpreter may have a kernel to compile for the new size. All are guesses.
enum { PATIENCE = 10, LEAST_PATIENCE_S = 2, LEAST_INTERPRETED_PATIENCE_S = 5 };

enum { MOST_ROUNDS = 5 }; // as a race gives a case in doubt

// If the spec or the workload does not allow an odd size, it may allow an odd multiple of these.
static const uint64_t units[] = {1, 8, 64};

static Policy *const policies[] = {propose_irregular_rounds, NULL};

static double patience_s(const Experiment *experiment, const GArray *sizes)
{
    const Run *run = experiment->run;
    double least_s = LEAST_PATIENCE_S;
    double longest_s = 0;
    for (guint i = 0; i < sizes->len; i++) {
        const GPtrArray *cases = g_array_index(sizes, RoundSize, i).cases;
        for (guint j = 0; j < cases->len; j++)
            if (code_launcher_of_both(experiment->code, cases->pdata[j]))
                least_s = LEAST_INTERPRETED_PATIENCE_S;
        size_t first = run_first_of_problem(run, run_index_of(run, cases->pdata[0]));
        for (size_t index = first, end = run_end_of_problem(run, first); index < end; index++)
            for (guint place = 0; place < run_rounds(run, index)->len; place++) {
                const Round *round = run_round(run, index, place);
                longest_s =
                    fmax(longest_s, round_plain_time_s(round) + fmax(round->first_call_s, 0));
            }
    }
    return least_s + PATIENCE * longest_s;
}

// One for each problem, and for each thread count that the spec does not have.
static GArray *additions_at(const RoundSize *round, uint64_t size, GHashTable *series,
                            const Run *source)
{
    GArray *additions = g_array_new(FALSE, FALSE, sizeof(Addition));
    for (guint i = 0; i < round->cases->len; i++) {
        const Case *item = round->cases->pdata[i];
        Addition addition = {item->point, ~0U,   1, item->refinement > 0 ? item->threads : 0,
                             series,      source};
        addition.point.size = size;
        bool is_new = true;
        for (guint j = 0; j < additions->len; j++) {
            const Addition *known = &g_array_index(additions, Addition, j);
            is_new &= known->threads != addition.threads ||
                      !point_same_problem(&known->point, &addition.point);
        }
        if (is_new)
            g_array_append_val(additions, addition);
    }
    return additions;
}

static bool plan_beside(const Target *target, Worker *worker, const RoundSize *round,
                        GError **error)
{
    g_autoptr(GHashTable) series = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < round->cases->len; i++)
        g_hash_table_add(series, (char *)run_series_key(target->run, round->cases->pdata[i], NULL));
    guint had = target->run->cases->len;
    for (size_t i = 0; i < G_N_ELEMENTS(units) && target->run->cases->len == had; i++) {
        uint64_t size = irregular_size_beside(round, units[i]);
        g_autoptr(GArray) additions = additions_at(round, size, series, target->source);
        if (size > 0 && !plan_more(target->code, worker, target->run, additions, error))
            return false;
    }
    return true;
}

static bool planning_has_hung(const Run *run)
{
    for (size_t i = 0; i < run->cases->len; i++)
        if (run_case(run, i)->skip.cause == SKIP_OTHER)
            return true;
    return false;
}

// A workload whose planning dies or hangs at such a size has declined it.
static bool plan_and_measure(Experiment *experiment, SweepRequest request, const GArray *sizes,
                             const RunOptions *options, GError **error)
{
    const Target *target = request.targets;
    g_autoptr(Worker) worker = worker_start(&target->worker, error);
    if (!worker)
        return false;
    for (guint i = 0; i < sizes->len && !planning_has_hung(target->run); i++)
        if (!plan_beside(target, worker, &g_array_index(sizes, RoundSize, i), NULL))
            break;
    if (target->run->cases->len == 0)
        return true;
    worker_free(experiment->planner);
    experiment->planner = g_steal_pointer(&worker);
    return inner_run_measure(experiment, request, options, error);
}

// Meanwhile the run counts as unfinished, so that --resume tries these sizes again after a kill.
bool irregular_run_measure(Experiment *experiment, const char *run_folder,
                           const RunOptions *options, GError **error)
{
    Run *run = experiment->run;
    if (!experiment->spec->refines || experiment->spec->size_formulas->len > 0 ||
        run->state != RUN_FINISHED)
        return true;
    g_autoptr(Analysis) analysis = analysis_new(run);
    bool has_foreign_code = experiment->spec->is_plugin || experiment->spec->own_variants->len > 0;
    g_autoptr(GArray) sizes = irregular_sizes_choose(analysis, has_foreign_code);
    g_autofree char *folder = g_build_filename(run_folder, IRREGULAR_FOLDER, NULL);
    folder_remove(folder);
    if (sizes->len == 0)
        return true;
    run->state = RUN_RUNNING;
    if (!manifest_write(run_folder, run, error))
        return false;

    g_autoptr(Run) irregular = inner_run_new(run, run, MOST_ROUNDS);
    g_autoptr(GError) cause = NULL;
    SweepRequest request = {{target_of(experiment, irregular, folder)},
                            1,
                            policies,
                            {.telling = true, .fresh_processes = true, .baseline_visits = true},
                            .outer = analysis};
    experiment->code->patience_s = request.targets->worker.patience_s =
        patience_s(experiment, sizes);
    plan_and_measure(experiment, request, sizes, options, &cause);
    experiment->code->patience_s = 0;
    g_clear_pointer(&experiment->planner, worker_free);

    run->state = signal_caught() ? RUN_INTERRUPTED : RUN_FINISHED;
    if (!manifest_write(run_folder, run, error))
        return false;
    if (signal_caught())
        return signals_none(error);
    if (cause) {
        warn("sizes that are not round could not be tried: %s", cause->message);
        folder_remove(folder);
    }
    return true;
}
