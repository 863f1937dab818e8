#include "experiment/stages.h"

#include <unistd.h>

#include "base/signals.h"
#include "base/text.h"
#include "experiment/advise.h"
#include "experiment/conclude.h"
#include "experiment/host_record.h"
#include "experiment/irregular_run.h"
#include "experiment/measuring.h"
#include "experiment/report.h"
#include "experiment/shard.h"
#include "present/lines.h"
#include "present/warning.h"
#include "spec/load.h"
#include "store/binaries.h"
#include "store/fingerprint.h"
#include "store/folder.h"
#include "store/lock.h"
#include "store/own_runs.h"
#include "store/store.h"

static bool begin_folder(Experiment *experiment, const char *folder, const RunOptions *options,
                         GError **error)
{
    Run *run = experiment->run;
    g_auto(Archive) beside = archive_beside(folder);
    json_object_set_new(run->fingerprints, "given", fingerprint_spec(experiment->spec));
    json_object_set_new(run->fingerprints, "libs", fingerprint_libs(experiment->spec));
    if (!runtimes_keep(&experiment->code->runtimes, folder, error) ||
        !binaries_keep(experiment->spec, run, folder, &beside, error))
        return false;
    json_object_set_new(run->fingerprints, "kept", fingerprint_kept(experiment->spec, folder));
    if (options->shard_count > 0) {
        if (!store_table(folder, ALL_CASES_FILE, case_fields, run, run->cases, error))
            return false;
        shard_keep(run, options->shard_index, options->shard_count);
    }
    g_autofree char *spec_text = spec_write(experiment->spec);
    run->started = time_now_utc();
    host_record_apply(folder, beside, run);
    run->tag = text_keep(options->tag);
    run->is_selection = experiment->spec->only->len > 0;
    if (!store_begin(folder, run, spec_text, options->samples, error))
        return false;
    own_runs_add(folder, run);
    return true;
}

// Reports the rounds that there are. The error that stopped the run stands.
static void report_failure(const char *folder, const RunOptions *options, Outcome *outcome,
                           const GError *cause)
{
    if (report_run(folder,
                   &(ReportOptions){true, .verbose = options->verbose, .json = options->json},
                   &outcome->tally, NULL) &&
        options->json)
        report_print_json(folder, NULL);
    if (cause->code != EXIT_BAD_INPUT) // the same spec would only fail again
        warn("finish it with: gpuexp --resume %s", text_for_shell(folder));
}

static bool check_ending(const Run *run, const RunOptions *options, const Outcome *outcome,
                         GError **error)
{
    if (outcome->is_out_of_time)
        warn("the budget is spent; finish with: gpuexp --resume %s%s",
             text_for_shell(outcome->folder),
             options->against   ? text_format(" --against %s", text_for_shell(options->against))
             : options->compare ? " --compare"
                                : "");
    else if (outcome->tally.ok + outcome->tally.failed == 0 && !run->follows_sizes &&
             (run->cases->len > 0 || run->shard_count == 0))
        return FAIL(error, EXIT_ENVIRONMENT, "gpuexp: nothing could be measured");
    return true;
}

bool stages_run(Experiment *experiment, const char *folder, Intent intent,
                const RunOptions *options, Outcome *outcome, GError **error)
{
    Run *run = experiment->run;
    run->is_judged |= options->compare || options->is_judged;
    if (intent == PLAN_TO_BEGIN && !begin_folder(experiment, folder, options, error))
        return false;
    outcome->folder = text_keep(folder);

    if (run->state != RUN_FINISHED) {
        bool is_measured = measure_spec(experiment, folder, options, error) &&
                           irregular_run_measure(experiment, folder, options, error) &&
                           advise(experiment, folder, options, error);
        if (!is_measured) {
            report_failure(folder, options, outcome, *error);
            return false;
        }
    }
    outcome->is_out_of_time = run->state != RUN_FINISHED;

    return conclude_report(run, folder, options, outcome, error) &&
           conclude_verdict(experiment, run, folder, options, outcome, error) &&
           check_ending(run, options, outcome, error);
}

static bool run_in_new_folder(Experiment *experiment, const RunOptions *options, Outcome *outcome,
                              GError **error)
{
    g_autofree char *folder = folder_create(options->output, experiment->run->name, error);
    int lock = folder ? lock_folder(folder, error) : -1;
    if (lock < 0)
        return false;
    bool has_run = stages_run(experiment, folder, PLAN_TO_BEGIN, options, outcome, error);
    close(lock);
    return has_run;
}

// Only a signal keeps the later experiments from their turn.
int stages_run_all(const GPtrArray *experiments, RunOptions *options)
{
    g_autoptr(GArray) summary = g_array_new(FALSE, FALSE, sizeof(Line));
    int status = EXIT_SUCCESS;
    lines_add(summary, LINE_HEADING, NULL, "Summary");
    for (guint i = 0; i < experiments->len; i++) {
        Experiment *experiment = experiments->pdata[i];
        if (signal_caught()) {
            lines_add(summary, LINE_FINDING, experiment->run->name, "not begun");
            continue;
        }
        g_autoptr(GError) cause = NULL;
        Outcome outcome = {0};
        options->specs_to_come = experiments->len - 1 - i;
        if (!run_in_new_folder(experiment, options, &outcome, &cause)) {
            fflush(stdout);
            fprintf(stderr, "%s\n", cause->message);
        }
        status = worse_status(status, cause ? cause->code : outcome_status(&outcome));
        lines_add(summary, LINE_FINDING, experiment->run->name,
                  outcome_summary(&outcome, cause != NULL));
    }
    if (experiments->len > 1)
        lines_print(options->json ? stderr : stdout, summary);
    return status;
}
