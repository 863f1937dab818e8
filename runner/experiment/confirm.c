#include "experiment/confirm.h"

#include "base/files.h"
#include "experiment/judgement.h"
#include "experiment/measuring.h"
#include "present/warning.h"
#include "spec/load.h"
#include "store/manifest.h"
#include "store/store.h"

// A GPU reference borrows its launch from its own cases, so they go along.
bool confirm_suspects(Experiment *experiment, const char *run_folder, GHashTable *suspects,
                      const RunOptions *options, GError **error)
{
    g_autofree char *folder = g_build_filename(run_folder, CONFIRM_FOLDER, NULL);
    bool is_cut_short = false;
    g_autoptr(Run) earlier = store_read(folder, &is_cut_short, NULL);
    if (earlier && earlier->state == RUN_FINISHED)
        return true;
    g_autoptr(Run) run = run_new();
    if (!manifest_read(run_folder, run, error))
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
    run->state = RUN_RUNNING;
    run->started = time_now_utc();
    run->refinement = (Refinement){0};
    run->precision = run->precision_is_chosen = run->is_race = 0; // the cases bring their rounds
    g_autofree char *spec_text = spec_write(experiment->spec);
    folder_remove(folder);
    if (!folder_make(folder, error) || !store_begin(folder, run, spec_text, false, error) ||
        !measure_run(experiment, run, SWEEP_CONFIRMATION, folder, options, error))
        return false;
    return run->state == RUN_FINISHED ||
           FAIL(error, EXIT_OUT_OF_TIME,
                "the budget ran out before the suspects were measured again");
}
