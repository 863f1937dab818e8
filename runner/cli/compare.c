// gpuexp compare
#include "cli/compare.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/history.h"
#include "cli/report.h"
#include "present/changes.h"
#include "present/gnuplot.h"
#include "present/plot/trend_plot.h"
#include "present/report/page.h"
#include "store/store.h"

// A run with all that is derived from it.
typedef struct {
    Run *run;
    Analysis *analysis;
} Opened;

static void opened_clear(Opened *opened)
{
    analysis_free(opened->analysis);
    run_free(opened->run);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Opened, opened_clear)

static bool open_run(const char *folder, Opened *opened, GError **error)
{
    opened->run = report_read_run(folder, error);
    opened->analysis = opened->run ? analysis_new(opened->run) : NULL;
    return opened->run != NULL;
}

// A bare number could be a percentage or a fraction.
bool compare_read_threshold(const char *text, double *threshold, GError **error)
{
    if (!parse_percentage(text ? text : "5%", threshold) || *threshold < 0)
        return FAIL(error, EXIT_BAD_INPUT,
                    "--threshold is a percentage with its sign, such as 5%%");
    return true;
}

static bool judge(Comparison *comparison, const char *folder, const CompareOptions *options,
                  GError **error)
{
    g_autoptr(GHashTable) suspects = g_hash_table_new(NULL, NULL);
    g_autofree char *second = g_build_filename(folder, CONFIRM_FOLDER, NULL);
    g_auto(Opened) again = {0};
    comparison_judge(comparison, NULL);
    for (guint i = 0; i < comparison->changes->len; i++)
        if (g_array_index(comparison->changes, Changed, i).is_suspect)
            g_hash_table_add(suspects,
                             (char *)g_array_index(comparison->changes, Changed, i).item.id);
    if (options->confirm && comparison->counts[CHANGE_SLOWER] > 0 &&
        !options->confirm(suspects, options->context, error))
        return false;
    if (open_run(second, &again, NULL) && again.run->state == RUN_FINISHED)
        comparison_judge(comparison, again.analysis);
    return true;
}

static bool write_files(const Comparison *comparison, const GArray *lines, const char *folder,
                        GError **error)
{
    const Run *run = comparison->now->run;
    g_auto(Page) page = page_begin(run->title ? run->title : run->workload);
    page_add_lines(&page, lines);
    page_add_warnings(&page, lines, "");
    g_autofree char *markdown = page_as_markdown(&page);
    g_autofree char *junit = changes_as_junit(comparison);
    return folder_make(folder, error) &&
           store_table(folder, "compare.csv", changed_fields, run, comparison->changes, error) &&
           file_replace(folder, "compare.md", markdown, error) &&
           file_replace(folder, "compare.xml", junit, error);
}

static bool draw_trends(const Comparison *comparison, const char *run_folder, const char *folder,
                        GError **error)
{
    PlotStyle style;
    g_autoptr(GPtrArray) crossings = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < comparison->archive->len; i++)
        g_ptr_array_add(crossings, archive_crossings(comparison->archive->pdata[i]));
    return report_read_style(run_folder, NULL, &style, error) &&
           trends_draw(folder, comparison, crossings, &style, error);
}

// With -o the run's folder may be read-only, and the comparison still stands.
static bool mark_slower(const Comparison *comparison, const char *folder,
                        const CompareOptions *options, GError **error)
{
    g_autoptr(GString) ids = g_string_new("");
    for (guint i = 0; i < comparison->changes->len; i++) {
        const Changed *changed = &g_array_index(comparison->changes, Changed, i);
        if (changed->change == CHANGE_SLOWER)
            g_string_append_printf(ids, "%s\n", changed->item.id);
    }
    g_autoptr(GError) cause = NULL;
    bool marked = archive_mark_slower(folder, ids->len > 0 ? ids->str : NULL,
                                      options->output ? &cause : error);
    if (cause)
        warn("%s; later comparisons will not know this verdict", cause->message);
    return marked || options->output;
}

static bool conclude(Comparison *comparison, const char *folder, const CompareOptions *options,
                     size_t *regressed, GError **error)
{
    const char *output = options->output ? options->output : folder;
    if (!judge(comparison, folder, options, error))
        return false;
    g_autoptr(GArray) lines = changes_lines(comparison);
    lines_print(stdout, lines);
    *regressed = comparison->failures;
    bool draws = comparison->archive && !options->no_plots;
    if ((comparison->archive && !mark_slower(comparison, folder, options, error)) ||
        !write_files(comparison, lines, output, error) ||
        (draws && !draw_trends(comparison, folder, output, error)))
        return false;
    printf("Wrote compare.csv, compare.md%s compare.xml%s in %s\n", draws ? "," : " and",
           draws ? " and the trends" : "", text_one_line(output));
    return true;
}

// The latest that can be read; and of those, one that `only` treated as it did the new run.
static bool open_latest(const GPtrArray *archive, const Run *run, Opened *before, GError **error)
{
    for (guint i = archive->len; i-- > 0;) {
        const Archived *earlier = archive->pdata[i];
        if (earlier->run->is_selection == run->is_selection &&
            open_run(earlier->folder, before, NULL))
            return true;
    }
    return open_run(((const Archived *)archive->pdata[archive->len - 1])->folder, before, error);
}

static bool compare_within(const Archive *runs, const char *folder, const CompareOptions *options,
                           size_t *regressed, GError **error)
{
    GPtrArray *archive = runs->finished;
    g_auto(Opened) now = {0};
    g_auto(Opened) before = {0};
    double threshold = 0;
    size_t elsewhere = 0;
    if (!compare_read_threshold(options->threshold, &threshold, error) ||
        !open_run(folder, &now, error))
        return false;
    if (options->expects_newest)
        history_warn_of_newer(runs, now.run);
    g_autoptr(GPtrArray) times = history_keep(archive, now.run, &elsewhere);
    if (elsewhere > 0)
        warn("%zu earlier run%s had other hardware or another cache policy, and %s left out",
             elsewhere, elsewhere == 1 ? "" : "s", elsewhere == 1 ? "is" : "are");
    if (archive->len == 0) {
        printf("No history yet on %s: this run starts it.\n",
               text_one_line(machine_label(&now.run->machine)));
        return true;
    }
    if (archive_is_accepted(folder)) {
        printf("%s is accepted as the new normal.\n", text_one_line(folder));
        return true;
    }
    if (!open_latest(archive, now.run, &before, error))
        return false;
    g_autoptr(Comparison) comparison =
        comparison_new(now.analysis, before.analysis, archive, times, threshold);
    return conclude(comparison, folder, options, regressed, error);
}

bool compare_with_history(const char *folder, const CompareOptions *options, size_t *regressed,
                          GError **error)
{
    g_autofree char *parent = history_folder(folder);
    g_auto(Archive) archive = history_list(parent);
    return compare_within(&archive, folder, options, regressed, error);
}

static bool compare_two(char **folders, const CompareOptions *options, size_t *regressed,
                        GError **error)
{
    g_auto(Opened) before = {0};
    g_auto(Opened) now = {0};
    double threshold = 0;
    if (!compare_read_threshold(options->threshold, &threshold, error) ||
        !open_run(folders[0], &before, error) || !open_run(folders[1], &now, error))
        return false;
    const char *was = machine_label(&before.run->machine);
    const char *is = machine_label(&now.run->machine);
    if (before.run->workload != now.run->workload)
        return FAIL(error, EXIT_BAD_INPUT,
                    "one run is of %s and the other of %s, so they share no case",
                    before.run->workload, now.run->workload);
    if (was != is && !options->any_machine)
        return FAIL_LINES(
            error, EXIT_BAD_INPUT,
            "the runs had different hardware:\n  %s\n  %s\nPass --any-machine to compare them "
            "all the same, or draw both with gpuexp report --overlay",
            text_one_line(was), text_one_line(is));
    g_autoptr(GPtrArray) times = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_ptr_array_add(times, comparison_times_of(before.analysis));
    g_autoptr(Comparison) comparison =
        comparison_new(now.analysis, before.analysis, NULL, times, threshold);
    return conclude(comparison, folders[1], options, regressed, error);
}

static bool accept_run(const char *folder, GError **error)
{
    g_autoptr(Run) run = report_read_run(folder, error);
    if (run && (run->state != RUN_FINISHED || run->shard_count > 0))
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s is in no history, so it cannot be the new normal; %s it first", folder,
                    run->shard_count > 0 ? "merge" : "resume");
    return run && archive_accept(folder, error);
}

// One folder is a run, or holds an experiment's runs.
static bool compare_one(const char *folder, const CompareOptions *options, bool accepts,
                        size_t *regressed, GError **error)
{
    g_autofree char *manifest = g_build_filename(folder, "run.json", NULL);
    if (g_file_test(manifest, G_FILE_TEST_EXISTS))
        return (!accepts || accept_run(folder, error)) &&
               compare_with_history(folder, options, regressed, error);
    g_auto(Archive) archive = history_list(folder);
    if (archive.finished->len == 0)
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s is no run, and has no finished run in it; name results/NAME", folder);
    const Archived *last = archive.finished->pdata[archive.finished->len - 1];
    g_autofree char *newest = g_strdup(last->folder); // comparing takes it out of the archive
    history_warn_of_newer(&archive, last->run);
    return (!accepts || accept_run(newest, error)) &&
           compare_within(&archive, newest, options, regressed, error);
}

static void options_clear(CompareOptions *options)
{
    g_free(options->threshold);
    g_free(options->output);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CompareOptions, options_clear)

int command_compare(char **arguments, GError **error)
{
    g_auto(CompareOptions) options = {0};
    gboolean accepts = FALSE;
    const GOptionEntry entries[] = {
        THRESHOLD_OPTION(&options.threshold),
        {"accept", 0, 0, G_OPTION_ARG_NONE, &accepts, "Take the newest run as the new normal",
         NULL},
        {"any-machine", 0, 0, G_OPTION_ARG_NONE, &options.any_machine,
         "Compare two runs on different hardware", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
         "Where the files go (default the newer run's folder)", "DIR"},
        {"no-plots", 0, 0, G_OPTION_ARG_NONE, &options.no_plots, "Draw no trends", NULL},
        {0}};
    Syntax syntax = {"OLD NEW | DIR",
                     "Compare two runs, or an experiment's newest run with its history.", entries,
                     false, "two runs, or an experiment's folder"};
    g_auto(GStrv) folders = parse_arguments(arguments, &syntax, error);
    size_t regressed = 0;
    if (folders && g_strv_length(folders) > (accepts ? 1 : 2))
        return FAIL(error, EXIT_BAD_INPUT,
                    "compare takes two runs or one folder, and --accept one folder");
    if (folders && !folders[1] && options.any_machine)
        return FAIL(error, EXIT_BAD_INPUT,
                    "a history is of one machine, so --any-machine takes two runs");
    bool compared =
        folders && (folders[1] ? compare_two(folders, &options, &regressed, error)
                               : (options.no_plots || gnuplot_require(error)) &&
                                     compare_one(folders[0], &options, accepts, &regressed, error));
    return !compared ? EXIT_BAD_INPUT : regressed > 0 ? EXIT_REGRESSION : EXIT_SUCCESS;
}
