#include "experiment/inner_run.h"

#include "base/files.h"
#include "spec/load.h"
#include "store/manifest.h"
#include "store/store.h"

Run *inner_run_new(const char *run_folder, GError **error)
{
    g_autoptr(Run) run = run_new();
    if (!manifest_read(run_folder, run, error))
        return NULL;
    run->state = RUN_RUNNING;
    run->started = time_now_utc();
    run->refinement = (Refinement){0};
    run->precision = run->precision_is_chosen = run->is_race = 0;
    return g_steal_pointer(&run);
}

bool inner_run_store(const char *folder, const Run *run, const Spec *spec, GError **error)
{
    g_autofree char *spec_text = spec_write(spec);
    return folder_make(folder, error) && store_begin(folder, run, spec_text, false, error);
}
