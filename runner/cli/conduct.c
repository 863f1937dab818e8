#include "cli/conduct.h"

#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"
#include "cli/compare.h"
#include "code/keep.h"
#include "plan/shard.h"
#include "present/progress.h"
#include "store/fingerprint.h"
#include "store/folder.h"
#include "store/lock.h"
#include "store/manifest.h"
#include "store/store.h"
#include "sweep/sweep.h"

// Running out of the budget is no error.
static bool sweep_into(Experiment *experiment, Run *run, const char *folder,
                       const RunOptions *options, bool refines, GError **error)
{
    Progress progress = progress_begin(options->quiet ? NULL : stderr);
    Sweep sweep = {run,
                   folder,
                   experiment->spec,
                   experiment->code,
                   experiment->worker,
                   g_steal_pointer(&experiment->planner),
                   store_has_samples(folder),
                   progress_show,
                   &progress,
                   refines,
                   options->stop_at_s,
                   1.0 / (1 + options->specs_to_come)};
    g_autoptr(GError) cause = NULL;
    bool finished = sweep_run(&sweep, &cause);
    progress_end(&progress);
    run->state = finished ? RUN_FINISHED : RUN_INTERRUPTED;
    run->ended = time_now_utc();
    bool is_sound = finished || cause->code == EXIT_OUT_OF_TIME;
    if (!is_sound)
        g_propagate_error(error, g_steal_pointer(&cause));
    return manifest_write(folder, run, is_sound ? error : NULL) && is_sound;
}

static bool begin_folder(Experiment *experiment, const char *folder, const RunOptions *options,
                         GError **error)
{
    Run *run = experiment->run;
    json_object_set_new(run->fingerprints, "given", fingerprint_spec(experiment->spec));
    if (!code_keep(experiment->code, folder, error))
        return false;
    json_object_set_new(run->fingerprints, "kept", fingerprint_kept(experiment->spec, folder));
    if (options->shard_count > 0) {
        if (!store_table(folder, ALL_CASES_FILE, case_fields, run, run->cases, error))
            return false;
        shard_keep(run, options->shard_index, options->shard_count);
    }
    g_autofree char *spec_text = spec_write(experiment->spec);
    run->started = time_now_utc();
    run->tag = text_keep(options->tag);
    run->is_selection = experiment->spec->only->len > 0;
    return store_begin(folder, run, spec_text, options->samples, error);
}

typedef struct {
    Experiment *experiment;
    const char *folder;
    const RunOptions *options;
} Confirmation;

// A GPU reference borrows its launch from its own cases, so they go along.
static bool confirm(GHashTable *suspects, void *context, GError **error)
{
    const Confirmation *confirmation = context;
    Experiment *experiment = confirmation->experiment;
    g_autofree char *folder = g_build_filename(confirmation->folder, CONFIRM_FOLDER, NULL);
    bool is_cut_short = false;
    g_autoptr(Run) earlier = store_read(folder, &is_cut_short, NULL);
    if (earlier && earlier->state == RUN_FINISHED)
        return true;
    g_autoptr(Run) run = run_new();
    if (!manifest_read(confirmation->folder, run, error))
        return false;
    for (size_t i = 0; i < experiment->run->cases->len; i++) {
        const Case *item = run_case(experiment->run, i);
        if (g_hash_table_contains(suspects, item->id) ||
            (item->device == GX_GPU && item->refinement == 0 &&
             case_variant_name(item) == run->reference))
            run_add_case(run, item);
    }
    if (!confirmation->options->quiet)
        warn("measuring %u suspect case%s again", run->cases->len, run->cases->len == 1 ? "" : "s");
    run->state = RUN_RUNNING;
    run->started = time_now_utc();
    run->refinement = (Refinement){0};
    run->precision = 0; // the cases bring their rounds with them
    g_autofree char *spec_text = spec_write(experiment->spec);
    folder_remove(folder);
    if (!folder_make(folder, error) || !store_begin(folder, run, spec_text, false, error) ||
        !sweep_into(experiment, run, folder, confirmation->options, false, error))
        return false;
    return run->state == RUN_FINISHED ||
           FAIL(error, EXIT_OUT_OF_TIME,
                "the budget ran out before the suspects were measured again");
}

static bool compare(Experiment *experiment, const char *folder, const RunOptions *options,
                    Outcome *outcome, GError **error)
{
    Confirmation confirmation = {experiment, folder, options};
    CompareOptions comparing = {options->no_plots, .threshold = options->threshold,
                                .expects_newest = options->resume != NULL,
                                .confirm = experiment ? confirm : NULL, .context = &confirmation};
    g_autoptr(GError) cause = NULL;
    if (compare_with_history(folder, &comparing, &outcome->regressed, &cause))
        return true;
    outcome->is_out_of_time = cause->code == EXIT_OUT_OF_TIME;
    if (!outcome->is_out_of_time)
        g_propagate_error(error, g_steal_pointer(&cause));
    return outcome->is_out_of_time;
}

bool conduct_conclusion(Experiment *experiment, const Run *run, const char *folder,
                        const RunOptions *options, Outcome *outcome, GError **error)
{
    bool is_whole = run->state == RUN_FINISHED && run->shard_count == 0;
    outcome->folder = text_keep(folder);
    return (!is_whole || folder_mark_latest(folder, run->name, error)) &&
           report_folder(folder, !options->no_plots, &outcome->tally, error) &&
           (!is_whole || !options->compare || compare(experiment, folder, options, outcome, error));
}

bool conduct_rest(Experiment *experiment, const char *folder, const RunOptions *options,
                  Outcome *outcome, GError **error)
{
    Run *run = experiment->run;
    outcome->folder = text_keep(folder);
    if (run->state != RUN_FINISHED &&
        !sweep_into(experiment, run, folder, options, experiment->spec->refines, error)) {
        report_folder(folder, false, &outcome->tally,
                      NULL); // what there is; the first error stands
        warn("finish it with: gpuexp --resume %s", text_for_shell(folder));
        return false;
    }
    outcome->is_out_of_time = run->state != RUN_FINISHED;
    if (!conduct_conclusion(experiment, run, folder, options, outcome, error))
        return false;
    if (outcome->is_out_of_time)
        warn("the budget is spent; finish with: gpuexp --resume %s%s", text_for_shell(folder),
             options->compare ? " --compare" : "");
    else if (outcome->tally.ok + outcome->tally.failed == 0 &&
             (run->cases->len > 0 || run->shard_count == 0))
        return FAIL(error, EXIT_ENVIRONMENT, "gpuexp: nothing could be measured");
    return true;
}

bool conduct_new(Experiment *experiment, const char *folder, const RunOptions *options,
                 Outcome *outcome, GError **error)
{
    g_autofree char *made =
        folder ? NULL : folder_create(options->output, experiment->run->name, error);
    int lock = made ? lock_folder(made, error) : -1;
    folder = folder ? folder : made;
    bool conducted = folder && (!made || lock >= 0) &&
                     begin_folder(experiment, folder, options, error) &&
                     conduct_rest(experiment, folder, options, outcome, error);
    if (lock >= 0)
        close(lock);
    return conducted;
}

int outcome_status(const Outcome *outcome)
{
    if (outcome->regressed > 0)
        return EXIT_REGRESSION;
    if (outcome->tally.failed > 0)
        return EXIT_CASE_FAILED;
    return outcome->is_out_of_time ? EXIT_OUT_OF_TIME : EXIT_SUCCESS;
}
