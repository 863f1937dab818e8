#include "experiment/measuring.h"

#include "present/progress.h"
#include "store/manifest.h"
#include "store/store.h"
#include "sweep/sweep.h"

static bool measure(Experiment *experiment, Run *run, SweepKind kind, const SweepRequest *rival,
                    const char *folder, const RunOptions *options, GError **error)
{
    Progress progress = progress_begin(options->quiet ? NULL : stderr);
    SweepRequest request = {
        .run = run,
        .folder = folder,
        .code = experiment->code,
        .worker = experiment->worker,
        .first_worker = g_steal_pointer(&experiment->planner),
        .keeps_samples = store_has_samples(folder),
        .kind = kind,
        .advised = kind == SWEEP_ADVICE || rival ? experiment->run : NULL,
        .rival = rival,
        .show_progress = progress_show,
        .context = &progress,
        .stop_at_s = options->stop_at_s,
        .budget_share = 1.0 / (1 + options->specs_to_come),
    };
    g_autoptr(GError) cause = NULL;
    if (!read_threshold(options->threshold, &request.threshold, error))
        return false;
    bool finished = sweep_run(&request, &cause);
    progress_end(&progress);
    bool is_sound = finished || cause->code == EXIT_OUT_OF_TIME;
    if (!is_sound)
        g_propagate_error(error, g_steal_pointer(&cause));
    for (const SweepRequest *own = &request; own; own = own->rival) {
        own->run->state = finished ? RUN_FINISHED : RUN_INTERRUPTED;
        own->run->ended = time_now_utc();
        is_sound &= manifest_write(own->folder, own->run, is_sound ? error : NULL);
    }
    return is_sound;
}

bool measure_run(Experiment *experiment, Run *run, SweepKind kind, const char *folder,
                 const RunOptions *options, GError **error)
{
    return measure(experiment, run, kind, NULL, folder, options, error);
}

bool measure_duel(Experiment *experiment, Run *run, const SweepRequest *rival, const char *folder,
                  const RunOptions *options, GError **error)
{
    return measure(experiment, run, SWEEP_DUEL, rival, folder, options, error);
}
