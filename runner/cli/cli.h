// The commands, and how they read their options.
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "base/error.h"

// A command fails in one way: it sets `error`, which has the exit status, and gives false.
typedef bool Command(char **arguments, GError **error);
Command command_run, command_check, command_list, command_report, command_machine, command_new,
    command_rule, command_compare, command_merge, command_submit, command_schema, command_export,
    command_explain;

typedef struct {
    const char *usage, *summary;
    const GOptionEntry *options;
    bool shows_spec_keys;
    const char *needs; // what at least one argument must be, or NULL
} Syntax;

// Gives the arguments that are not options; the caller frees them. --help prints and exits.
GStrv parse_arguments(char **arguments, const Syntax *syntax, GError **error);

#define THRESHOLD_OPTION(text)                                                      \
    {                                                                               \
        "threshold", 0, 0, G_OPTION_ARG_STRING, text,                               \
            "The least change that counts, in a comparison (default 5%)", "PERCENT" \
    }

#define VERBOSE_OPTION(flag)                                     \
    {                                                            \
        "verbose", 'v', 0, G_OPTION_ARG_NONE, flag,              \
            "Print the whole answer, as the report has it", NULL \
    }
#define JSON_OPTION(flag)                                                \
    {                                                                    \
        "json", 0, 0, G_OPTION_ARG_NONE, flag,                           \
            "Print only JSON, on one line for each run or verdict", NULL \
    }

#endif
