// gpuexp run
#include <stdio.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/signals.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/compare.h"
#include "cli/conduct.h"
#include "device/backend.h"
#include "device/host.h"
#include "present/gnuplot.h"
#include "present/lines.h"
#include "store/fingerprint.h"
#include "store/folder.h"
#include "store/lock.h"

// Of a budget, for the reports that follow the last measurement.
#define RESERVE_SHARE 0.2
#define RESERVE_EACH_S 3.0

void run_options_clear(RunOptions *options)
{
    char *texts[] = {options->output, options->resume, options->budget,
                     options->shard,  options->tag,    options->threshold};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(options->settings);
    g_strfreev(options->only);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)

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
        THRESHOLD_OPTION(&options->threshold),
        {"tag", 0, 0, G_OPTION_ARG_FILENAME, &options->tag, "Record a commit, or any label",
         "TEXT"},
        {"shard", 0, 0, G_OPTION_ARG_STRING, &options->shard, "Measure share I of N, from 1",
         "I/N"},
        {"require-gpu", 0, 0, G_OPTION_ARG_NONE, &options->require_gpu,
         "Exit 4 if the GPU cases cannot run", NULL},
        {"samples", 0, 0, G_OPTION_ARG_NONE, &options->samples, "Keep every sample, in samples.csv",
         NULL},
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
    return options->compare && options->shard ? "a shard has no history; pass --compare to merge"
                                              : NULL;
}

static bool check_options(RunOptions *options, guint specs, GError **error)
{
    double budget_s = INFINITY;
    double threshold = 0;
    const char *conflict = find_conflict(options, specs);
    if (conflict)
        return FAIL(error, EXIT_BAD_INPUT, "%s", conflict);
    if (options->budget && (parse_duration(options->budget, &budget_s) || budget_s <= 0))
        return FAIL(error, EXIT_BAD_INPUT,
                    "--budget is a time with its unit, such as 90s, 30m or 2h");
    options->stop_at_s =
        clock_now_s() + budget_s - fmin(RESERVE_SHARE * budget_s, RESERVE_EACH_S * MAX(specs, 1));
    return (!options->shard || read_shard(options, error)) &&
           compare_read_threshold(options->threshold, &threshold, error);
}

GStrv run_overrides(const RunOptions *options)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (options->quick) {
        g_strv_builder_add(builder, "rounds=3");
        g_strv_builder_add(builder, "skip_above=20ms");
        g_strv_builder_add(builder, "refine=false");
        g_strv_builder_add(builder, "precision=none");
    }
    for (char **setting = options->settings; setting && *setting; setting++)
        g_strv_builder_add(builder, *setting);
    g_autoptr(json_t) patterns = json_array(); // JSON is YAML, and quotes them
    for (char **pattern = options->only; pattern && *pattern; pattern++)
        json_array_append_new(patterns, json_string(text_keep(*pattern)));
    g_autofree char *list = json_dumps(patterns, 0);
    if (options->only)
        g_strv_builder_add(builder, text_format("only=%s", list));
    return g_strv_builder_end(builder);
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

bool run_take_turn(const GPtrArray *experiments, RunOptions *options, GError **error)
{
    g_autoptr(GArray) ordinals = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < experiments->len; i++)
        g_array_append_val(
            ordinals,
            (int){
                experiment_worker_setup(((Experiment *)experiments->pdata[i])->spec).gpu_ordinal});
    options->has_turn = options->has_turn || take_turn(ordinals, options->stop_at_s, error);
    return options->has_turn;
}

static bool check_folder(const Spec *spec, const RunOptions *options, GError **error)
{
    const char *named = options->resume ? options->resume : options->output;
    if (spec->own_variants->len > 0 && !path_is_utf8(named ? named : "."))
        return FAIL(error, EXIT_BAD_INPUT,
                    "your own code cannot be kept in a folder whose path is not UTF-8; name "
                    "another with -o");
    return named || folder_check_home(spec->name, error);
}

// All that can be found wrong before the first measurement.
bool run_prepare(GPtrArray *experiments, RunOptions *options, const Cpu *cpu, GError **error)
{
    if (!run_take_turn(experiments, options, error))
        return false;
    for (guint i = 0; i < experiments->len; i++) {
        Experiment *experiment = experiments->pdata[i];
        if (!experiment_plan(experiment, cpu, true, error) ||
            !check_folder(experiment->spec, options, error))
            return false;
        if (experiments->len > 1) // one process at a time holds the GPU
            g_clear_pointer(&experiment->planner, worker_free);
        json_object_set_new(experiment->run->fingerprints, "outside",
                            fingerprint_outside(experiment->code, experiment->run));
        if (!experiment_compile(experiment, error))
            return false;
    }
    if (!options->no_plots && !gnuplot_require(error))
        return false;
    const char *said = NULL;
    for (guint i = 0; i < experiments->len; i++) {
        const char *reason = experiment_no_gpu_reason(experiments->pdata[i]);
        if (reason && options->require_gpu)
            return FAIL(error, EXIT_ENVIRONMENT, "a GPU is required: %s", reason);
        if (reason && reason != said)
            warn("the GPU cases are skipped: %s", reason);
        said = reason ? reason : said;
        warn_of_empty_sides(experiments->pdata[i]);
    }
    return true;
}

static const char *summary_of(const Outcome *outcome, const GError *cause)
{
    const char *text = text_format("%zu ok", outcome->tally.ok);
    if (outcome->tally.failed > 0)
        text = text_format("%s, %zu failed", text, outcome->tally.failed);
    if (outcome->regressed > 0)
        text = text_format("%s, %zu regressed", text, outcome->regressed);
    if (cause)
        text = text_format("%s, stopped by %s", text, signal_caught() ? "a signal" : "an error");
    else if (outcome->is_out_of_time)
        text = text_format("%s, stopped by the budget", text);
    return outcome->folder ? text_format("%s; %s", text, outcome->folder) : text;
}

int worse_status(int first, int second)
{
    static const int worst_first[] = {EXIT_BAD_INPUT, EXIT_ENVIRONMENT, EXIT_REGRESSION,
                                      EXIT_CASE_FAILED, EXIT_OUT_OF_TIME};
    for (size_t i = 0; i < G_N_ELEMENTS(worst_first); i++)
        if (first == worst_first[i] || second == worst_first[i])
            return worst_first[i];
    return MAX(first, second);
}

// Only a signal keeps the later experiments from their turn.
static int conduct_all(const GPtrArray *experiments, RunOptions *options)
{
    g_autoptr(GArray) summary = g_array_new(FALSE, FALSE, sizeof(Line));
    int status = EXIT_SUCCESS;
    lines_add(summary, LINE_HEADING, NULL, "Summary");
    for (guint i = 0; i < experiments->len; i++) {
        Experiment *experiment = experiments->pdata[i];
        if (signal_caught()) {
            lines_add(summary, LINE_FINDING, experiment->run->name, "not begun");
            continue;
        }
        g_autoptr(GError) cause = NULL;
        Outcome outcome = {0};
        options->specs_to_come = experiments->len - 1 - i;
        if (!conduct_new(experiment, NULL, options, &outcome, &cause)) {
            fflush(stdout);
            fprintf(stderr, "%s\n", cause->message);
        }
        status = worse_status(status, cause ? cause->code : outcome_status(&outcome));
        lines_add(summary, LINE_FINDING, experiment->run->name, summary_of(&outcome, cause));
    }
    if (experiments->len > 1)
        lines_print(stdout, summary);
    return status;
}

int command_run(char **arguments, GError **error)
{
    g_auto(RunOptions) options = {0};
    g_auto(GStrv) paths = read_options(arguments, &options, error);
    if (!paths || !check_options(&options, g_strv_length(paths), error))
        return EXIT_BAD_INPUT;
    Cpu cpu = host_describe("/");
    g_auto(GStrv) overrides = run_overrides(&options);
    g_autoptr(GPtrArray) experiments =
        experiments_load(paths, (const char *const *)overrides, &cpu, error);
    if (!experiments)
        return EXIT_BAD_INPUT;
    if (options.profile)
        return experiment_profile(experiments->pdata[0], &cpu, error);
    signals_catch();
    Outcome outcome = {0};
    if (options.resume)
        return (options.no_plots || gnuplot_require(error)) &&
                       resume_run(*paths ? experiments->pdata[0] : NULL, &options, &cpu, &outcome,
                                  error)
                   ? outcome_status(&outcome)
                   : EXIT_BAD_INPUT;
    return run_prepare(experiments, &options, &cpu, error) ? conduct_all(experiments, &options)
                                                           : EXIT_BAD_INPUT;
}
