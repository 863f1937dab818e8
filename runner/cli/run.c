// gpuexp run
#include <stdio.h>

#include "base/signals.h"
#include "base/text.h"
#include "cli/cli.h"
#include "code/keep.h"
#include "device/host.h"
#include "present/gnuplot.h"
#include "present/progress.h"
#include "store/folder.h"
#include "store/manifest.h"
#include "store/store.h"
#include "sweep/sweep.h"

typedef struct {
    char *output;
    GStrv settings, only;
    gboolean profile, quick, require_gpu, no_plots, quiet, samples;
} Options;

static void options_clear(Options *options)
{
    g_free(options->output);
    g_strfreev(options->settings);
    g_strfreev(options->only);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static GStrv read_options(char **arguments, Options *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "The run folder, new or empty (default results/NAME/TIME)", "DIR"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->settings,
         "Override a key, as in --set gpu=none or --set 'sizes=[1k,1M]'", "KEY=VALUE"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->only,
         "Keep the cases whose ids have all these parts, as in gpu/cub,size=1Mi", "PARTS"},
        {"profile", 0, 0, G_OPTION_ARG_NONE, &options->profile,
         "Call one case once, in this process and in the NVTX range gpuexp", NULL},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &options->quick,
         "A rough answer in seconds: 3 rounds, no refinement, no calls of over 20 ms", NULL},
        {"require-gpu", 0, 0, G_OPTION_ARG_NONE, &options->require_gpu,
         "Exit 4 if the GPU cases cannot run", NULL},
        {"samples", 0, 0, G_OPTION_ARG_NONE, &options->samples, "Keep every sample, in samples.csv",
         NULL},
        {"no-plots", 0, 0, G_OPTION_ARG_NONE, &options->no_plots, "Draw nothing", NULL},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Show no progress", NULL},
        {0},
    };
    Syntax syntax = {"SPEC...", "Measure each spec, write its run folder and print the answer.",
                     entries, true, "a spec"};
    return parse_arguments(arguments, &syntax, error);
}

static GPtrArray *load_specs(char **paths, const Options *options, const Cpu *cpu, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (options->quick) {
        g_strv_builder_add(builder, "rounds=3");
        g_strv_builder_add(builder, "skip_above=20ms");
        g_strv_builder_add(builder, "refine=false");
    }
    for (char **setting = options->settings; setting && *setting; setting++)
        g_strv_builder_add(builder, *setting);
    g_autoptr(json_t) patterns = json_array(); // JSON is YAML, and quotes them
    for (char **pattern = options->only; pattern && *pattern; pattern++)
        json_array_append_new(patterns, json_string(text_keep(*pattern)));
    g_autofree char *list = json_dumps(patterns, 0);
    if (options->only)
        g_strv_builder_add(builder, text_format("only=%s", list));
    g_auto(GStrv) overrides = g_strv_builder_end(builder);
    return experiments_load(paths, (const char *const *)overrides, cpu, error);
}

static void warn_of_empty_sides(const Experiment *experiment)
{
    bool has_case[2] = {false, false};
    for (size_t i = 0; i < experiment->run->cases->len; i++)
        has_case[run_case(experiment->run, i)->device] = true;
    for (size_t device = GX_CPU; device <= GX_GPU; device++)
        if (experiment->spec->sides[device].variants->len > 0 && !has_case[device] &&
            experiment->spec->only->len == 0)
            warn("where leaves no %s case in %s", device_names[device], experiment->run->name);
}

// All that can be found wrong before the first measurement.
static bool prepare(GPtrArray *experiments, const Options *options, const Cpu *cpu, GError **error)
{
    if (options->output && experiments->len > 1)
        return FAIL(error, EXIT_BAD_INPUT, "-o names one run's folder, so it takes one spec");
    for (guint i = 0; i < experiments->len; i++)
        if (!experiment_plan(experiments->pdata[i], cpu, true, error) ||
            !experiment_compile(experiments->pdata[i], error))
            return false;
    if (!options->no_plots && !gnuplot_require(error))
        return false;
    const char *said = NULL;
    for (guint i = 0; i < experiments->len; i++) {
        const char *reason = experiment_no_gpu_reason(experiments->pdata[i]);
        if (reason && options->require_gpu)
            return FAIL(error, EXIT_ENVIRONMENT, "a GPU is required: %s", reason);
        if (reason && reason != said)
            warn("the GPU cases are skipped: %s", text_one_line(reason));
        said = reason ? reason : said;
        warn_of_empty_sides(experiments->pdata[i]);
    }
    return true;
}

static bool measure(Experiment *experiment, const char *folder, const Options *options,
                    GError **error)
{
    Run *run = experiment->run;
    if (!code_keep(experiment->code, folder, error))
        return false;
    g_autofree char *spec_text = spec_write(experiment->spec);
    run->started = time_now_utc();
    if (!store_begin(folder, run, spec_text, options->samples, error))
        return false;
    Progress progress = progress_begin(options->quiet ? NULL : stderr);
    Sweep sweep = {run,
                   folder,
                   experiment->spec,
                   experiment->code,
                   experiment->worker,
                   options->samples,
                   progress_show,
                   &progress};
    bool finished = sweep_run(&sweep, error);
    progress_end(&progress);
    run->state = finished ? RUN_FINISHED : RUN_INTERRUPTED;
    run->ended = time_now_utc();
    return manifest_write(folder, run, finished ? error : NULL) && finished;
}

static int run_experiment(Experiment *experiment, const Options *options, GError **error)
{
    g_autofree char *folder = folder_create(options->output, experiment->run->name, error);
    Tally tally = {0};
    if (!folder)
        return EXIT_ENVIRONMENT;
    if (!measure(experiment, folder, options, error)) {
        report_folder(folder, false, &tally, NULL); // what there is; the first error stands
        return EXIT_ENVIRONMENT;
    }
    if ((!options->output && !folder_mark_latest(folder, error)) ||
        !report_folder(folder, !options->no_plots, &tally, error))
        return EXIT_ENVIRONMENT;
    if (tally.failed > 0)
        return EXIT_CASE_FAILED;
    if (tally.ok == 0)
        warn("nothing could be measured");
    return tally.ok > 0 ? EXIT_SUCCESS : EXIT_ENVIRONMENT;
}

int command_run(char **arguments, GError **error)
{
    g_auto(Options) options = {0};
    g_auto(GStrv) paths = read_options(arguments, &options, error);
    Cpu cpu = host_describe("/");
    g_autoptr(GPtrArray) experiments = paths ? load_specs(paths, &options, &cpu, error) : NULL;
    if (experiments && options.profile && experiments->len > 1)
        return FAIL(error, EXIT_BAD_INPUT, "--profile runs one case, so it takes one spec");
    if (experiments && options.profile)
        return experiment_profile(experiments->pdata[0], &cpu, error);
    signals_catch();
    if (!experiments || !prepare(experiments, &options, &cpu, error))
        return EXIT_BAD_INPUT;
    int status = EXIT_SUCCESS;
    for (guint i = 0; i < experiments->len && !*error; i++) {
        int own = run_experiment(experiments->pdata[i], &options, error);
        status = MAX(status, own);
    }
    return status;
}
