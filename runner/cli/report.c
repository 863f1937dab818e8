// gpuexp report
#include "cli/cli.h"
#include "experiment/index.h"
#include "experiment/overlay.h"
#include "present/gnuplot.h"

static void options_clear(ReportOptions *options)
{
    g_free(options->output);
    g_strfreev(options->settings);
    g_strfreev(options->labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReportOptions, options_clear)

static GStrv read_options(char **arguments, ReportOptions *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->settings,
         "Restyle the plots, as in --set plot.width=85mm", "plot.KEY=VALUE"},
        {"overlay", 0, 0, G_OPTION_ARG_NONE, &options->overlay,
         "Draw the runs together, in the folder that -o names", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "The overlay's folder: new, empty or an earlier overlay", "DIR"},
        {"label", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->labels,
         "A run's name in the overlay, once for each (default its machine)", "TEXT"},
        {"learn-drift", 0, 0, G_OPTION_ARG_NONE, &options->learns_drift,
         "Learn the host's drift anew, from the earlier runs beside each", NULL},
        VERBOSE_OPTION(&options->verbose),
        JSON_OPTION(&options->json),
        {"no-plots", 0, 0, G_OPTION_ARG_NONE, &options->no_plots, "Draw nothing", NULL},
        {0}};
    Syntax syntax = {"RUN...",
                     "Recompute each run's tables, plots and reports from its folder. A folder of "
                     "experiments gets an index.html.",
                     entries, true, "a run folder"};
    g_auto(GStrv) folders = parse_arguments(arguments, &syntax, error);
    bool valid = folders && (options->overlay || (!options->output && !options->labels) ||
                             FAIL(error, EXIT_BAD_INPUT, "-o and --label are for --overlay"));
    valid =
        valid && (!options->overlay || (!options->json && !options->learns_drift) ||
                  FAIL(error, EXIT_BAD_INPUT, "--json and --learn-drift are not for --overlay"));
    return valid ? g_steal_pointer(&folders) : NULL;
}

static bool report_one(const char *folder, const ReportOptions *options, GError **error)
{
    if (!options->json && index_suits(folder))
        return index_write(folder, error);
    if ((!options->no_plots && !gnuplot_require(error)) ||
        !report_run(folder, options, &(Tally){0}, error))
        return false;
    if (options->json)
        report_print_json(folder, NULL);
    return true;
}

bool command_report(char **arguments, GError **error)
{
    g_auto(ReportOptions) options = {0};
    g_auto(GStrv) folders = read_options(arguments, &options, error);
    if (folders && options.overlay)
        return (options.no_plots || gnuplot_require(error)) &&
               report_overlay(folders, &options, error);
    bool reported = folders != NULL;
    for (char **folder = folders; reported && *folder; folder++)
        reported = report_one(*folder, &options, error);
    return reported;
}
