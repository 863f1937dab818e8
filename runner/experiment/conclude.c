#include "experiment/conclude.h"

#include "base/text.h"
#include "experiment/confirm.h"
#include "experiment/judgement.h"
#include "experiment/report.h"
#include "store/folder.h"

// With few rounds and no second measurement, only so great a change is beyond doubt.
#define UNMISTAKABLE 1.0

static bool deliver(Judgement *judgement, Outcome *outcome, json_t **verdict, GError **error)
{
    bool delivered = judgement_deliver(judgement, &outcome->regressed, error);
    *verdict = json_incref(judgement_verdict(judgement));
    return delivered;
}

// A slowdown may be what spent the budget. Any lesser verdict is left to a resumed run.
static bool compare_in_haste(const char *folder, CompareOptions comparing, Outcome *outcome,
                             json_t **verdict, GError **error)
{
    comparing.least_threshold = UNMISTAKABLE;
    comparing.expects_newest = false;
    g_autoptr(Judgement) judgement = judgement_of_history(folder, false, &comparing, error);
    return judgement &&
           (!judgement_finds_slower(judgement) || deliver(judgement, outcome, verdict, error));
}

static bool compare(Experiment *experiment, const char *folder, const RunOptions *options,
                    Outcome *outcome, json_t **verdict, GError **error)
{
    CompareOptions comparing = {options->no_plots, .json = options->json,
                                .threshold = options->threshold,
                                .expects_newest = options->resume != NULL};
    if (outcome->is_out_of_time)
        return compare_in_haste(folder, comparing, outcome, verdict, error);
    g_autoptr(Judgement) judgement = judgement_of_history(folder, false, &comparing, error);
    if (!judgement)
        return false;
    g_autoptr(GHashTable) suspects = judgement_suspects(judgement);
    g_autoptr(GError) cause = NULL;
    if (!experiment || g_hash_table_size(suspects) == 0 ||
        confirm_suspects(experiment, folder, suspects, options, &cause))
        return deliver(judgement, outcome, verdict, error);
    outcome->is_out_of_time = cause->code == EXIT_OUT_OF_TIME;
    if (!outcome->is_out_of_time)
        g_propagate_error(error, g_steal_pointer(&cause));
    return outcome->is_out_of_time && compare_in_haste(folder, comparing, outcome, verdict, error);
}

bool conclude_run(Experiment *experiment, const Run *run, const char *folder,
                  const RunOptions *options, Outcome *outcome, GError **error)
{
    bool is_whole = run->state == RUN_FINISHED && run->shard_count == 0;
    bool is_judged =
        options->compare && run->shard_count == 0 && (is_whole || outcome->is_out_of_time);
    g_autoptr(json_t) verdict = NULL;
    outcome->folder = text_keep(folder);
    if ((is_whole && !folder_mark_latest(folder, run, error)) ||
        !report_run(folder, &(ReportOptions){options->no_plots, .json = options->json},
                    &outcome->tally, error))
        return false;
    bool concluded = !is_judged || compare(experiment, folder, options, outcome, &verdict, error);
    if (options->json)
        report_print_json(folder, verdict);
    return concluded;
}
