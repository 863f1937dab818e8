// gpuexp report
#include <stdio.h>

#include "analyse/crossovers.h"
#include "base/text.h"
#include "cli/cli.h"
#include "present/answer.h"
#include "present/gnuplot.h"
#include "present/speedup_plot.h"
#include "store/store.h"

// The user did not ask for the refined sizes, so they have no say in the exit status.
static void count_results(const Analysis *analysis, Tally *tally)
{
    for (guint i = 0; i < analysis->results->len; i++) {
        const Result *result = analysis_result(analysis, i);
        tally->ok += result->status == STATUS_OK;
        tally->failed += status_is_failure(result->status) && result->item.refinement == 0;
    }
}

bool report_folder(const char *folder, bool draws_plots, Tally *tally, GError **error)
{
    bool cut_short = false;
    g_autoptr(Run) run = store_read(folder, &cut_short, error);
    if (!run)
        return false;
    if (cut_short)
        warn("a table in %s ends in half a row, which is left out", text_one_line(folder));
    g_autoptr(Analysis) analysis = analysis_new(run);
    g_autoptr(GArray) crossovers = crossovers_compute(analysis);
    g_autoptr(GArray) answer = answer_lines(analysis);
    count_results(analysis, tally);
    lines_print(stdout, answer);
    bool drawn = false;
    if (!store_table(folder, "results.csv", result_fields, run, analysis->results, error) ||
        !store_table(folder, "crossovers.csv", crossover_fields, run, crossovers, error) ||
        (draws_plots && !speedup_plot(folder, analysis, &drawn, error)))
        return false;
    printf("Wrote results.csv, crossovers.csv%s in %s\n", drawn ? " and the plots" : "",
           text_one_line(folder));
    if (draws_plots && !drawn && tally->ok > 0)
        warn("no case has a baseline to be compared with, so there is no plot");
    return true;
}

int command_report(char **arguments, GError **error)
{
    gboolean no_plots = FALSE;
    const GOptionEntry entries[] = {
        {"no-plots", 0, 0, G_OPTION_ARG_NONE, &no_plots, "Draw nothing", NULL}, {0}};
    Syntax syntax = {"RUN...", "Recompute each run's tables, plots and answer from its folder.",
                     entries, false, "a run folder"};
    g_auto(GStrv) folders = parse_arguments(arguments, &syntax, error);
    bool reported = folders && (no_plots || gnuplot_require(error));
    for (char **folder = folders; reported && *folder; folder++)
        reported = report_folder(*folder, !no_plots, &(Tally){0}, error);
    return reported ? EXIT_SUCCESS : EXIT_BAD_INPUT;
}
