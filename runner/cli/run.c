// gpuexp run
#include <math.h>

#include "base/clock.h"
#include "base/signals.h"
#include "base/status_line.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/cli.h"
#include "device/host.h"
#include "experiment/prepare.h"
#include "experiment/profile.h"
#include "experiment/resume.h"
#include "present/gnuplot.h"
#include "store/folder.h"

// The part of a budget that is kept for the reports: the smaller of these two, which are guesses.
#define RESERVE_SHARE 0.2
#define RESERVE_EACH_S 3.0

static GStrv read_options(char **arguments, RunOptions *options, GError **error)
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
        {"resume", 0, 0, G_OPTION_ARG_FILENAME, &options->resume,
         "Finish the run in this folder; with a spec, start it there if need be", "DIR"},
        {"budget", 0, 0, G_OPTION_ARG_STRING, &options->budget,
         "Stop within this time, such as 30m, with a run that can be resumed", "TIME"},
        {"compare", 0, 0, G_OPTION_ARG_NONE, &options->compare,
         "Judge the run against its history, and measure suspects again", NULL},
        {"against", 0, 0, G_OPTION_ARG_FILENAME, &options->against,
         "Measure that run's code again beside today's, and exit 3 if today's is slower", "RUN"},
        {"accept-outputs", 0, 0, G_OPTION_ARG_NONE, &options->accepts_outputs,
         "With --compare or --against, pass outputs that are not the earlier code's", NULL},
        {"for-compare", 0, 0, G_OPTION_ARG_NONE, &options->is_judged,
         "Measure as --compare does, for a comparison later", NULL},
        THRESHOLD_OPTION(&options->threshold_text),
        {"tag", 0, 0, G_OPTION_ARG_FILENAME, &options->tag, "Record a commit, or any label",
         "TEXT"},
        {"shard", 0, 0, G_OPTION_ARG_STRING, &options->shard, "Measure share I of N, from 1",
         "I/N"},
        {"require-gpu", 0, 0, G_OPTION_ARG_NONE, &options->require_gpu,
         "Exit 4 if the GPU cases cannot run", NULL},
        {"samples", 0, 0, G_OPTION_ARG_NONE, &options->samples, "Keep every sample, in samples.csv",
         NULL},
        VERBOSE_OPTION(&options->verbose),
        JSON_OPTION(&options->json),
        {"no-plots", 0, 0, G_OPTION_ARG_NONE, &options->no_plots, "Draw nothing", NULL},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &options->quiet, "Show no progress", NULL},
        {0},
    };
    Syntax syntax = {"SPEC...", "Measure each spec, write its run folder and print the answer.",
                     entries, true, NULL};
    return parse_arguments(arguments, &syntax, error);
}

static bool read_shard(RunOptions *options, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(options->shard, "/", 2);
    guint64 index = 0;
    guint64 count = 0;
    if (g_strv_length(halves) < 2 ||
        !g_ascii_string_to_unsigned(halves[1], 10, 1, MAX_SHARDS, &count, NULL) ||
        !g_ascii_string_to_unsigned(halves[0], 10, 1, count, &index, NULL))
        return FAIL(error, EXIT_BAD_INPUT, "--shard is I/N, with I from 1 to N, as in --shard 1/3");
    options->shard_index = (uint32_t)index;
    options->shard_count = (uint32_t)count;
    return true;
}

static const char *find_conflict(const RunOptions *options, guint specs)
{
    if (specs == 0 && !options->resume)
        return text_format("name a spec; see %s --help", g_get_prgname());
    if (specs > 1 && (options->output || options->resume))
        return text_format("%s names one run's folder, so it takes one spec",
                           options->output ? "-o" : "--resume");
    if (options->output && options->resume)
        return "--resume names the folder, so it takes no -o";
    if (options->profile && (specs != 1 || options->resume))
        return "--profile runs one case, so it takes one spec";
    if (options->against && (specs > 1 || options->compare || options->shard || options->profile))
        return "--against sets one whole spec against one run, so it takes no --compare, --shard "
               "or --profile";
    if (options->accepts_outputs && !options->compare && !options->against)
        return "--accept-outputs is for a comparison, so it needs --compare or --against";
    if (options->profile && options->json)
        return "--profile gives no answer, so it takes no --json";
    return options->compare && options->shard ? "a shard has no history; pass --compare to merge"
                                              : NULL;
}

static bool check_options(RunOptions *options, guint specs, GError **error)
{
    double budget_s = INFINITY;
    const char *conflict = find_conflict(options, specs);
    if (conflict)
        return FAIL(error, EXIT_BAD_INPUT, "%s", conflict);
    if (options->against)
        folder_follow_link(&options->against);
    if (options->budget && (parse_duration(options->budget, &budget_s) || budget_s <= 0))
        return FAIL(error, EXIT_BAD_INPUT,
                    "--budget is a time with its unit, such as 90s, 30m or 2h");
    if (options->budget)
        signals_end_budget_in(budget_s);
    options->stop_at_s =
        clock_now_s() + budget_s - fmin(RESERVE_SHARE * budget_s, RESERVE_EACH_S * MAX(specs, 1));
    return (!options->shard || read_shard(options, error)) &&
           read_threshold(options->threshold_text, &options->threshold, error);
}

bool command_run(char **arguments, GError **error)
{
    g_auto(RunOptions) options = {0};
    g_auto(GStrv) paths = read_options(arguments, &options, error);
    if (!paths || !check_options(&options, g_strv_length(paths), error))
        return false;
    if (options.quiet)
        status_lines_silence();
    Cpu cpu = host_describe(host_root());
    g_auto(GStrv) overrides = run_overrides(&options);
    g_autoptr(GPtrArray) experiments =
        experiments_load(paths, (const char *const *)overrides, &cpu, error);
    if (!experiments)
        return false;
    if (options.profile)
        return experiment_profile(experiments->pdata[0], &cpu, error);
    signals_catch();
    if (!options.resume)
        return run_prepare(experiments, &options, &cpu, error) &&
               end_with(error, stages_run_all(experiments, &options));
    Outcome outcome = {0};
    return (options.no_plots || gnuplot_require(error)) &&
           resume_run(*paths ? experiments->pdata[0] : NULL, &options, &cpu, &outcome, error) &&
           end_with(error, outcome_status(&outcome));
}
