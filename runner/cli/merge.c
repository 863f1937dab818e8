// gpuexp merge
#include "cli/cli.h"
#include "experiment/merge_shards.h"

bool command_merge(char **arguments, GError **error)
{
    g_auto(RunOptions) options = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
         "The run folder, new or empty (default results/NAME/TIME)", "DIR"},
        {"compare", 0, 0, G_OPTION_ARG_NONE, &options.compare, "Judge the run against its history",
         NULL},
        THRESHOLD_OPTION(&options.threshold_text),
        VERBOSE_OPTION(&options.verbose),
        {"no-plots", 0, 0, G_OPTION_ARG_NONE, &options.no_plots, "Draw nothing", NULL},
        {0}};
    Syntax syntax = {"SHARD...", "Join the shards of a run, and report it.", entries, false,
                     "the shards' folders"};
    g_auto(GStrv) folders = parse_arguments(arguments, &syntax, error);
    return folders && read_threshold(options.threshold_text, &options.threshold, error) &&
           merge_shards(folders, &options, error);
}
