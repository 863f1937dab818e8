// From a spec's path to its planned cases.
#include "cli/cli.h"
#include "device/backend.h"
#include "plan/plan.h"

void experiment_free(Experiment *experiment)
{
    spec_free(experiment->spec);
    run_free(experiment->run);
    g_free(experiment);
}

GPtrArray *experiments_load(char **paths, const char *const *overrides, const Cpu *cpu,
                            GError **error)
{
    g_autoptr(GPtrArray) experiments =
        g_ptr_array_new_with_free_func((GDestroyNotify)experiment_free);
    g_autoptr(GString) mistakes = g_string_new("");
    for (char **path = paths; *path; path++) {
        g_autoptr(GError) cause = NULL;
        Experiment *experiment = g_new0(Experiment, 1);
        g_ptr_array_add(experiments, experiment);
        experiment->spec = spec_load(*path, overrides, cpu->cores, &cause);
        if (cause)
            g_string_append_printf(mistakes, "%s%s", mistakes->len ? "\n" : "", cause->message);
    }
    bool loaded = mistakes->len == 0 || FAIL(error, EXIT_BAD_INPUT, "%s", mistakes->str);
    return loaded ? g_steal_pointer(&experiments) : NULL;
}

static uint64_t largest_cpu_case_bytes(const Run *run)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < run->cases->len; i++)
        if (run_case(run, i)->device == GX_CPU && !run_case(run, i)->skip_reason)
            bytes = MAX(bytes, run_case(run, i)->host_bytes);
    return bytes;
}

bool experiment_plan(Experiment *experiment, const Cpu *cpu, bool measures_ceilings, GError **error)
{
    Spec *spec = experiment->spec;
    bool wants_gpu = spec->sides[GX_GPU].enabled;
    WorkerSetup *setup = &experiment->worker;
    *setup =
        (WorkerSetup){spec->module_path, wants_gpu ? spec->gpu_ordinal : NO_GPU_WANTED, wants_gpu};
    g_autoptr(Worker) worker = worker_start(setup, error);
    if (!worker || !spec_bind(spec, &worker->description, error) ||
        !(experiment->run = plan_run(spec, worker, cpu, error)))
        return false;
    Machine *machine = &experiment->run->machine;
    if (machine->no_gpu_reason)
        *setup = (WorkerSetup){spec->module_path, NO_GPU_WANTED, false};
    return !measures_ceilings ||
           worker_measure_ceilings(worker, cpu->cores, largest_cpu_case_bytes(experiment->run),
                                   &machine->ceilings, error);
}

const char *experiment_no_gpu_reason(const Experiment *experiment)
{
    return experiment->spec->sides[GX_GPU].enabled ? experiment->run->machine.no_gpu_reason : NULL;
}
