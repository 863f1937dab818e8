#include "experiment/conclude.h"

#include "experiment/judgement.h"
#include "experiment/recheck.h"
#include "experiment/report.h"
#include "store/folder.h"

// With few rounds and no second measurement, only so great a change is beyond doubt.
#define UNMISTAKABLE 1.0 // twice the time; a guess

static Judgement *open_judgement(const char *folder, const RunOptions *options,
                                 const CompareOptions *comparing, GError **error)
{
    return options->against ? judgement_of_two(options->against, folder, comparing, error)
                            : judgement_of_history(folder, false, comparing, error);
}

// A great slowdown may be what spent the budget. Any lesser one is left to a resumed run.
static bool compare_in_haste(const Run *run, const char *folder, const RunOptions *options,
                             CompareOptions comparing, Outcome *outcome, json_t **verdict,
                             GError **error)
{
    comparing.threshold = fmax(comparing.threshold, UNMISTAKABLE);
    comparing.expects_newest = false;
    comparing.any_machine = false;
    g_autoptr(Judgement) judgement = open_judgement(folder, options, &comparing, NULL);
    if (judgement)
        judgement_decide(judgement, false, run->cut_off_times);
    return !judgement || !judgement_finds_slower(judgement) ||
           judgement_deliver(judgement, &outcome->regressed, verdict, error);
}

static bool measure_again(Experiment *experiment, const char *folder, const Judgement *judgement,
                          const RunOptions *options, Outcome *outcome, GError **error)
{
    if (options->old) // where every case has stopped working, that is the verdict
        return outcome->tally.ok == 0 ||
               recheck_against(experiment, folder, options, &outcome->is_out_of_time, error);
    return !experiment || recheck_of_history(experiment, folder, judgement, options,
                                             &outcome->is_out_of_time, error);
}

static bool compare(Experiment *experiment, const Run *run, const char *folder,
                    const RunOptions *options, Outcome *outcome, json_t **verdict, GError **error)
{
    CompareOptions comparing = {options->no_plots,
                                options->against != NULL,
                                options->json,
                                .threshold = options->threshold,
                                .is_by_duel = options->against != NULL,
                                .expects_newest = options->resume != NULL};
    if (outcome->is_out_of_time)
        return compare_in_haste(run, folder, options, comparing, outcome, verdict, error);
    g_autoptr(Judgement) judgement = open_judgement(folder, options, &comparing, error);
    if (!judgement || !measure_again(experiment, folder, judgement, options, outcome, error))
        return false;
    judgement_decide(judgement, true, NULL);
    if (!outcome->is_out_of_time || judgement_is_certain(judgement))
        return judgement_deliver(judgement, &outcome->regressed, verdict, error);
    return compare_in_haste(run, folder, options, comparing, outcome, verdict, error);
}

bool conclude_report(const Run *run, const char *folder, const RunOptions *options,
                     Outcome *outcome, GError **error)
{
    bool is_whole = run->state == RUN_FINISHED && run->shard_count == 0;
    return (!is_whole || folder_mark_latest(folder, run, error)) &&
           report_run(folder,
                      &(ReportOptions){options->no_plots, .verbose = options->verbose,
                                       .json = options->json},
                      &outcome->tally, error);
}

bool conclude_verdict(Experiment *experiment, const Run *run, const char *folder,
                      const RunOptions *options, Outcome *outcome, GError **error)
{
    bool is_judged = (options->compare || options->against) && run->shard_count == 0 &&
                     (run->state == RUN_FINISHED || outcome->is_out_of_time);
    g_autoptr(json_t) verdict = NULL;
    bool concluded =
        !is_judged || compare(experiment, run, folder, options, outcome, &verdict, error);
    if (options->json)
        report_print_json(folder, verdict);
    return concluded;
}
