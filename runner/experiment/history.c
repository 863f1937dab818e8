#include "experiment/history.h"

#include "base/text.h"
#include "present/warning.h"

static bool is_same_experiment(const Run *first, const Run *second)
{
    return first->name == second->name && first->workload == second->workload;
}

// A copied folder, or shards that were merged twice, would show a step with no noise.
static void drop_copies(GPtrArray *archive)
{
    for (guint i = archive->len; i-- > 1;) {
        Archived *kept = archive->pdata[i - 1];
        const Archived *copy = archive->pdata[i];
        if (kept->run->started != copy->run->started || !is_same_experiment(kept->run, copy->run))
            continue;
        kept->is_accepted |= copy->is_accepted;
        g_ptr_array_remove_index(archive, i);
    }
}

GPtrArray *history_keep(GPtrArray *archive, const Run *run, size_t *elsewhere)
{
    GPtrArray *times = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    drop_copies(archive);
    for (guint i = 0; i < archive->len;) {
        const Archived *earlier = archive->pdata[i];
        bool is_earlier =
            is_same_experiment(earlier->run, run) && run_compare_order(earlier->run, run) < 0;
        bool is_alike = machine_label(&earlier->run->machine) == machine_label(&run->machine) &&
                        earlier->run->cache == run->cache;
        g_autoptr(GError) cause = NULL;
        GArray *own = is_earlier && is_alike ? archive_times(earlier, &cause) : NULL;
        *elsewhere += is_earlier && !is_alike;
        if (cause)
            warn("%s; that run is left out until gpuexp report has mended it", cause->message);
        if (own)
            g_ptr_array_add(times, own);
        if (own)
            i++;
        else
            g_ptr_array_remove_index(archive, i);
    }
    return times;
}

Archive history_list(const char *folder)
{
    Archive archive = archive_list(folder);
    for (guint i = 0; i < archive.problems->len; i++)
        warn("%s; that run is left out", (const char *)archive.problems->pdata[i]);
    return archive;
}

void history_warn_of_newer(const Archive *archive, const Run *run)
{
    for (guint i = archive->unfinished->len; i-- > 0;) {
        const Archived *other = archive->unfinished->pdata[i];
        if (other->run->name == run->name && run_compare_order(other->run, run) > 0) {
            warn("a newer run has not finished; finish it with: gpuexp --resume %s",
                 text_for_shell(other->folder));
            return;
        }
    }
}
