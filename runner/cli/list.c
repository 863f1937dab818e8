// gpuexp list
#include <stdio.h>

#include "cli/cli.h"
#include "device/backend.h"
#include "present/listing.h"
#include "workload/find.h"
#include "workload/worker.h"

static bool list_workload(const char *name, bool in_full, GError **error)
{
    const char *problem = NULL;
    g_autofree char *path = workload_find(name, ".", &problem);
    if (!path)
        return FAIL(error, EXIT_BAD_INPUT, "%s", problem);
    g_autoptr(Worker) worker = worker_start(&(WorkerSetup){path, NO_GPU_WANTED, in_full}, error);
    if (worker && in_full)
        listing_workload(stdout, &worker->description);
    else if (worker)
        printf("%-10s %s\n", worker->description.name, worker->description.help);
    return worker != NULL;
}

bool command_list(char **arguments, GError **error)
{
    Syntax syntax = {.usage = "[WORKLOAD...]",
                     .summary = "List the workloads, or one's parameters and variants."};
    g_auto(GStrv) named = parse_arguments(arguments, &syntax, error);
    g_auto(GStrv) built_in = workload_builtin_names();
    if (!named)
        return false;
    for (char **name = *named ? named : built_in; *name; name++)
        if (!list_workload(*name, *named != NULL, error))
            return false;
    if (!*named)
        puts("\n`gpuexp list WORKLOAD` shows its parameters and variants.");
    return true;
}
