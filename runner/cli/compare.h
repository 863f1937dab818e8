// Judging a run against an earlier one or its history, for `compare`, `run` and `merge`.
#ifndef CLI_COMPARE_H
#define CLI_COMPARE_H

#include "cli/cli.h"

#define CONFIRM_FOLDER "confirm" // in a run's folder: its suspects, measured again

typedef struct {
    gboolean no_plots, any_machine;
    char *threshold, *output;
    bool expects_newest; // so a newer run that has not finished is named
    // Measures the cases with these ids into the run's CONFIRM_FOLDER; NULL where it cannot.
    bool (*confirm)(GHashTable *ids, void *context, GError **error);
    void *context;
} CompareOptions;

#define THRESHOLD_OPTION(text)                                                      \
    {                                                                               \
        "threshold", 0, 0, G_OPTION_ARG_STRING, text,                               \
            "The least change that counts, in a comparison (default 5%)", "PERCENT" \
    }

bool compare_read_threshold(const char *text, double *threshold, GError **error);

// Against the earlier runs of its experiment beside it. Sets `regressed` to the number of cases.
bool compare_with_history(const char *folder, const CompareOptions *options, size_t *regressed,
                          GError **error);

#endif
