// What `gpuexp report` does for one run and for an overlay alike.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/cli.h"

typedef struct {
    gboolean no_plots, overlay;
    char *output;
    GStrv settings, labels;
} ReportOptions;

// Warns of a table that was cut off.
Run *report_read_run(const char *folder, GError **error);

// NULL if the folder has no spec.yaml. The caller frees the text.
char *report_read_spec(const char *folder);

// From the folder's spec.yaml, with the settings over it.
bool report_read_style(const char *folder, GStrv settings, PlotStyle *style, GError **error);

// Warns of each plot that needed more height than the style gives. `pictures` may be NULL.
void report_check_heights(const GArray *pictures, const PlotStyle *style);

bool report_overlay(char **folders, const ReportOptions *options, GError **error);

#endif
