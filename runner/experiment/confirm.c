#include "experiment/confirm.h"

#include "base/files.h"
#include "base/signals.h"
#include "experiment/duel.h"
#include "experiment/inner_run.h"
#include "experiment/measuring.h"
#include "present/warning.h"
#include "store/store.h"

// A GPU reference borrows its launch from its own cases, so they go along.
static bool measure_alone(Experiment *experiment, const char *run_folder, GHashTable *suspects,
                          const RunOptions *options, bool *is_out_of_time, GError **error)
{
    g_autofree char *folder = g_build_filename(run_folder, CONFIRM_FOLDER, NULL);
    g_autoptr(Run) run = inner_run_new(run_folder, error);
    if (!run)
        return false;
    for (size_t i = 0; i < experiment->run->cases->len; i++) {
        const Case *item = run_case(experiment->run, i);
        if (g_hash_table_contains(suspects, item->id) ||
            (item->device == GX_GPU && item->refinement == 0 &&
             case_variant_name(item) == run->reference))
            run_add_case(run, item);
    }
    if (!options->quiet)
        warn("measuring %u suspect case%s again", run->cases->len, run->cases->len == 1 ? "" : "s");
    folder_remove(folder);
    if (!inner_run_store(folder, run, experiment->spec, error) ||
        !measure_run(experiment, run, SWEEP_CONFIRMATION, folder, options, error))
        return false;
    *is_out_of_time = run->state != RUN_FINISHED;
    return true;
}

// Under another driver, the last good code may be just as slow, and would hide that.
static bool measure_beside(Experiment *experiment, const char *good_folder, GHashTable *ids,
                           const char *folder, const RunOptions *options, bool *is_out_of_time,
                           GError **error)
{
    g_autoptr(Former) former = former_open(good_folder, experiment, error);
    const char *difference = former ? former_other_surroundings(former, experiment->run) : NULL;
    if (difference)
        return FAIL(error, EXIT_BAD_INPUT, "%s", difference);
    return former && duel_measure(experiment, former, ids, folder, options, is_out_of_time, error);
}

bool confirm_suspects(Experiment *experiment, const char *run_folder, const Judgement *judgement,
                      const RunOptions *options, bool *is_out_of_time, GError **error)
{
    g_autofree char *folder = g_build_filename(run_folder, CONFIRM_FOLDER, NULL);
    g_autoptr(Run) earlier = store_read(folder, &(bool){false}, NULL);
    g_autoptr(GHashTable) doubts = judgement_doubts(judgement);
    g_autoptr(GError) cause = NULL;
    if (g_hash_table_size(doubts) == 0 || (earlier && earlier->state == RUN_FINISHED) ||
        measure_beside(experiment, judgement_last_good(judgement, doubts), doubts, folder, options,
                       is_out_of_time, &cause))
        return true;
    folder_remove(folder);
    if (signal_caught()) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    warn("the suspects cannot be set against the last good code: %s", cause->message);
    g_autoptr(GHashTable) suspects = judgement_suspects(judgement);
    return g_hash_table_size(suspects) == 0 ||
           measure_alone(experiment, run_folder, suspects, options, is_out_of_time, error);
}
