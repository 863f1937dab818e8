#include "workload/standby.h"

#include <stdlib.h>

#include "workload/worker.h"

static GSList *standbys;

bool standby_begin(int gpu_ordinal, const char **uuid, GError **error)
{
    g_autoptr(Worker) worker =
        worker_start(&(WorkerSetup){"", gpu_ordinal, .is_for_first_call = true}, error);
    if (!worker || !worker_identify_gpu(worker, uuid, error))
        return false;
    if (*uuid && (standbys || atexit(standby_end_all) == 0))
        standbys = g_slist_prepend(standbys, g_steal_pointer(&worker));
    return true;
}

void standby_end_all(void)
{
    g_clear_slist(&standbys, (GDestroyNotify)worker_free);
}
