// gpuexp submit
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "cli/compare.h"
#include "cli/conduct.h"
#include "cli/slurm.h"
#include "device/host.h"
#include "plan/shard.h"
#include "present/gnuplot.h"
#include "store/folder.h"

enum { USUAL_MOST_SHARDS = 8 };

typedef struct {
    RunOptions run;
    int shards;
    gboolean dry_run;
    char **slurm_words;
} Options;

static void add_option(GStrvBuilder *words, const char *name, const char *value)
{
    if (value)
        g_strv_builder_add(words, text_format("%s=%s", name, value));
}

static GStrv run_words(const char *path, const RunOptions *options)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_auto(GStrv) overrides = run_overrides(options);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_strv_builder_add(words, absolute);
    g_strv_builder_add(words, "--no-plots");
    for (char **override = overrides; *override; override++)
        add_option(words, "--set", *override);
    add_option(words, "--tag", options->tag);
    if (options->samples)
        g_strv_builder_add(words, "--samples");
    return g_strv_builder_end(words);
}

static GStrv merge_words(const RunOptions *options)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (options->compare)
        g_strv_builder_add(words, "--compare");
    if (options->no_plots)
        g_strv_builder_add(words, "--no-plots");
    add_option(words, "--threshold", options->threshold);
    return g_strv_builder_end(words);
}

// The submitting host may lack the GPU, or the workload's GPU module, and so show no GPU case.
static bool needs_gpu(const Experiment *experiment)
{
    const Spec *spec = experiment->spec;
    for (size_t i = 0; i < experiment->run->cases->len; i++)
        if (run_case(experiment->run, i)->device == GX_GPU)
            return true;
    return spec->sides[GX_GPU].enabled && !spec->declared.name &&
           spec->sides[GX_GPU].variants->len == 0 && experiment->run->machine.no_gpu_reason;
}

static bool submit(const Experiment *experiment, const Options *options, int *status,
                   GError **error)
{
    unsigned useful = (unsigned)MIN(shard_most_useful(experiment->run), MAX_SHARDS);
    unsigned shards = options->shards > 0 ? (unsigned)options->shards : USUAL_MOST_SHARDS;
    if (shards > useful && options->shards > 0)
        warn("%s gets %u shard%s: each takes whole sets of parameter values", experiment->run->name,
             useful, useful == 1 ? "" : "s");
    const char *experiment_folder = text_format("%s/shards", experiment->run->name);
    g_autofree char *made = options->dry_run ? g_strdup_printf("results/%s/TIME", experiment_folder)
                                             : folder_create(NULL, experiment_folder, error);
    if (!made)
        return false;
    g_autofree char *folder = g_canonicalize_filename(made, NULL);
    g_auto(GStrv) running = run_words(experiment->spec->path, &options->run);
    g_auto(GStrv) merging = merge_words(&options->run);
    Submission submission = {experiment->run->name, folder,  MIN(shards, useful),
                             needs_gpu(experiment), running, merging,
                             options->slurm_words};
    if (options->dry_run)
        slurm_show(&submission);
    int merge_status = EXIT_SUCCESS;
    bool submitted = options->dry_run || slurm_submit(&submission, &merge_status, error);
    *status = worse_status(*status, merge_status);
    return submitted;
}

static bool submit_all(char **paths, const Options *options, int *status, GError **error)
{
    double threshold = 0;
    Cpu cpu = host_describe("/");
    g_auto(GStrv) overrides = run_overrides(&options->run);
    if (options->shards < 0 || options->shards > MAX_SHARDS)
        return FAIL(error, EXIT_BAD_INPUT, "--shards is from 1 to %d", MAX_SHARDS);
    for (char **path = paths; *path; path++)
        if (!path_is_utf8(*path) || !path_is_utf8("."))
            return FAIL(error, EXIT_BAD_INPUT,
                        "submit needs the paths of %s and of this folder to be UTF-8; rename them",
                        *path);
    g_autoptr(GPtrArray) experiments =
        experiments_load(paths, (const char *const *)overrides, &cpu, error);
    bool is_sound =
        experiments && compare_read_threshold(options->run.threshold, &threshold, error);
    for (guint i = 0; is_sound && i < experiments->len; i++)
        is_sound = experiment_plan(experiments->pdata[i], &cpu, false, error);
    if (is_sound && !options->run.no_plots && !gnuplot_require(NULL))
        warn("gnuplot is not on the PATH here; if the nodes lack it too, pass --no-plots");
    for (guint i = 0; is_sound && i < experiments->len; i++)
        is_sound = submit(experiments->pdata[i], options, status, error);
    return is_sound;
}

int command_submit(char **arguments, GError **error)
{
    Options options = {0};
    RunOptions *run = &options.run;
    const GOptionEntry entries[] = {
        {"shards", 0, 0, G_OPTION_ARG_INT, &options.shards,
         "At most this many nodes for each spec (default 8)", "N"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &options.dry_run,
         "Show the commands and scripts, and send nothing", NULL},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &run->settings, "Override a key", "KEY=VALUE"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &run->only,
         "Keep the cases whose ids have these parts", "PARTS"},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &run->quick, "A rough answer", NULL},
        {"compare", 0, 0, G_OPTION_ARG_NONE, &run->compare,
         "Judge the merged run against its history", NULL},
        THRESHOLD_OPTION(&run->threshold),
        {"tag", 0, 0, G_OPTION_ARG_FILENAME, &run->tag, "Record a commit, or any label", "TEXT"},
        {"samples", 0, 0, G_OPTION_ARG_NONE, &run->samples, "Keep every sample", NULL},
        {"no-plots", 0, 0, G_OPTION_ARG_NONE, &run->no_plots, "Draw nothing", NULL},
        {0}};
    Syntax syntax = {
        "SPEC... [-- SBATCH-OPTION...]",
        "Send each spec to Slurm, as an array of shards and a merge that waits for it.", entries,
        false, "a spec"};
    g_autoptr(GStrvBuilder) own = g_strv_builder_new();
    for (; *arguments && strcmp(*arguments, "--") != 0; arguments++)
        g_strv_builder_add(own, *arguments);
    options.slurm_words = *arguments ? arguments + 1 : arguments;
    g_auto(GStrv) own_arguments = g_strv_builder_end(own);
    g_auto(GStrv) paths = parse_arguments(own_arguments, &syntax, error);
    int status = EXIT_SUCCESS;
    bool submitted = paths && submit_all(paths, &options, &status, error);
    run_options_clear(run);
    return submitted ? status : EXIT_BAD_INPUT;
}
