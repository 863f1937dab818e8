#include "experiment/measuring.h"

#include "present/progress.h"
#include "store/manifest.h"
#include "store/store.h"
#include "sweep/sweep.h"

bool measure_run(Experiment *experiment, Run *run, SweepKind kind, const char *folder,
                 const RunOptions *options, GError **error)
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
        .advised = kind == SWEEP_ADVICE ? experiment->run : NULL,
        .show_progress = progress_show,
        .context = &progress,
        .stop_at_s = options->stop_at_s,
        .budget_share = 1.0 / (1 + options->specs_to_come),
    };
    g_autoptr(GError) cause = NULL;
    bool finished = sweep_run(&request, &cause);
    progress_end(&progress);
    run->state = finished ? RUN_FINISHED : RUN_INTERRUPTED;
    run->ended = time_now_utc();
    bool is_sound = finished || cause->code == EXIT_OUT_OF_TIME;
    if (!is_sound)
        g_propagate_error(error, g_steal_pointer(&cause));
    return manifest_write(folder, run, is_sound ? error : NULL) && is_sound;
}
