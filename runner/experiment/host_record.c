#include "experiment/host_record.h"

#include <math.h>

#include "analyse/drift_record.h"
#include "base/text.h"
#include "store/fingerprint.h"
#include "store/manifest.h"

enum { ENOUGH_RUNS = 30 };

// Only then is a difference between them the host's.
static bool are_repeats(const Run *first, const Run *second)
{
    return first->started != second->started && first->method_revision == second->method_revision &&
           fingerprints_show_same_code(first->fingerprints, second->fingerprints);
}

static bool is_on_record(const Archived *archived, const Run *run)
{
    return machine_label(&archived->run->machine) == machine_label(&run->machine) &&
           run_compare_order(archived->run, run) < 0;
}

// Takes the latest run and its repeats out of `runs`. An accepted one began a new normal.
static void learn_from_latest(DriftRecord *record, GPtrArray *runs)
{
    g_autoptr(GPtrArray) repeats = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    g_ptr_array_add(taken, g_ptr_array_steal_index(runs, runs->len - 1));
    for (guint i = runs->len; i-- > 0 && record->runs + taken->len < ENOUGH_RUNS;) {
        const Archived *later = taken->pdata[taken->len - 1];
        if (!later->is_accepted && are_repeats(later->run, ((Archived *)runs->pdata[i])->run))
            g_ptr_array_add(taken, g_ptr_array_steal_index(runs, i));
    }
    for (guint i = 0; taken->len > 1 && i < taken->len; i++) {
        GArray *times = archive_times(taken->pdata[i], NULL);
        if (times)
            g_ptr_array_add(repeats, times);
    }
    const Archived *first = taken->pdata[taken->len - 1];
    const Archived *last = taken->pdata[0];
    drift_record_add(record, repeats,
                     fmax(time_between_s(first->run->started, last->run->started), 0));
}

static void learn_from(DriftRecord *record, Archive archive, const Run *run)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < archive.finished->len; i++)
        if (is_on_record(archive.finished->pdata[i], run))
            g_ptr_array_add(runs, archive.finished->pdata[i]);
    while (runs->len > 0 && record->runs < ENOUGH_RUNS)
        learn_from_latest(record, runs);
}

static Drift learn_drift(const char *folder, Archive beside, const Run *run)
{
    DriftRecord record = {0};
    g_autofree char *own = archive_folder_of(folder);
    g_autofree char *home = g_path_get_dirname(own);
    g_autoptr(GDir) listing = g_str_has_suffix(home, "/results") ? g_dir_open(home, 0, NULL) : NULL;
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_ptr_array_add(others, g_build_filename(home, name, NULL));
    g_ptr_array_sort(others, compare_texts);
    learn_from(&record, beside, run);
    for (guint i = 0; i < others->len && record.runs < ENOUGH_RUNS; i++)
        if (!g_str_equal(others->pdata[i], own)) {
            g_auto(Archive) archive = archive_list(others->pdata[i]);
            learn_from(&record, archive, run);
        }
    return drift_record_weigh(&record, drift_assumed(run));
}

Drift host_record_drift(const char *folder, const Run *run)
{
    g_auto(Archive) beside = archive_beside(folder);
    return learn_drift(folder, beside, run);
}

void host_record_apply(const char *folder, Archive beside, Run *run)
{
    archive_place_last(beside, run);
    run->drift = learn_drift(folder, beside, run);
}

bool host_record_revise(const char *folder, Run *run, GError **error)
{
    Drift usual = drift_without_record(machine_is_real(&run->machine));
    if (drift_assumed(run).deviations[DRIFT_ONE_THREAD] <= usual.deviations[DRIFT_ONE_THREAD])
        return true;
    run->drift = host_record_drift(folder, run);
    return manifest_write_drift(folder, &run->drift, error);
}
