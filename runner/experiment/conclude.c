#include "experiment/conclude.h"

#include "base/text.h"
#include "experiment/confirm.h"
#include "experiment/judgement.h"
#include "experiment/report.h"
#include "store/folder.h"

// A budget that ends during the confirmation leaves the verdict to a resumed run.
static bool compare(Experiment *experiment, const char *folder, const RunOptions *options,
                    Outcome *outcome, GError **error)
{
    CompareOptions comparing = {options->no_plots, .threshold = options->threshold,
                                .expects_newest = options->resume != NULL};
    g_autoptr(Judgement) judgement = judgement_of_history(folder, false, &comparing, error);
    if (!judgement)
        return false;
    g_autoptr(GHashTable) suspects = judgement_suspects(judgement);
    g_autoptr(GError) cause = NULL;
    if (!experiment || g_hash_table_size(suspects) == 0 ||
        confirm_suspects(experiment, folder, suspects, options, &cause))
        return judgement_deliver(judgement, &outcome->regressed, error);
    outcome->is_out_of_time = cause->code == EXIT_OUT_OF_TIME;
    if (!outcome->is_out_of_time)
        g_propagate_error(error, g_steal_pointer(&cause));
    return outcome->is_out_of_time;
}

bool conclude_run(Experiment *experiment, const Run *run, const char *folder,
                  const RunOptions *options, Outcome *outcome, GError **error)
{
    bool is_whole = run->state == RUN_FINISHED && run->shard_count == 0;
    outcome->folder = text_keep(folder);
    return (!is_whole || folder_mark_latest(folder, run->name, error)) &&
           report_folder(folder, !options->no_plots, &outcome->tally, error) &&
           (!is_whole || !options->compare || compare(experiment, folder, options, outcome, error));
}
