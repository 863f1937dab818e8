// gpuexp check
#include <stdio.h>

#include "cli/cli.h"
#include "device/host.h"
#include "experiment/experiment.h"
#include "present/listing.h"
#include "present/warning.h"

static bool check_experiment(Experiment *experiment, const Cpu *cpu, GError **error)
{
    if (experiment->spec->is_plugin) {
        printf("%s: valid so far. check does not load a plug-in, so params, variants, block, grid, "
               "where, baseline and memory are unchecked\n",
               experiment->spec->name);
        return true;
    }
    if (!experiment_plan(experiment, cpu, PLAN_TO_LIST, error))
        return false;
    const Declared *declared = &experiment->spec->declared;
    bool knows_memory = !declared->is_found_by_running && !declared->is_of_programs;
    listing_cases(stdout, experiment->run, knows_memory);
    if (experiment->spec->own_variants->len > 0)
        printf("check does not compile or load your code, so its errors, its signatures, flags and "
               "libs are unchecked\n");
    if (!knows_memory)
        printf("only running it shows how much memory it takes\n");
    if (experiment_no_gpu_reason(experiment))
        warn("the GPU cases would be skipped: %s", experiment_no_gpu_reason(experiment));
    return true;
}

bool command_check(char **arguments, GError **error)
{
    g_auto(GStrv) settings = NULL;
    const GOptionEntry entries[] = {
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings, "Override a key", "KEY=VALUE"}, {0}};
    Syntax syntax = {"SPEC...", "Validate each spec, and list its cases with their memory.",
                     entries, true, "a spec"};
    g_auto(GStrv) paths = parse_arguments(arguments, &syntax, error);
    Cpu cpu = host_describe(host_root());
    g_autoptr(GPtrArray) experiments =
        paths ? experiments_load(paths, (const char *const *)settings, &cpu, error) : NULL;
    bool valid = experiments != NULL;
    for (guint i = 0; valid && i < experiments->len; i++)
        valid = check_experiment(experiments->pdata[i], &cpu, error);
    return valid;
}
