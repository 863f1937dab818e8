// Deriving a run's tables, plots and answer from its folder alone, and the steps an overlay shares.
#ifndef EXPERIMENT_REPORT_H
#define EXPERIMENT_REPORT_H

#include "experiment/outcome.h"
#include "record/plot_style.h"

#define ANSWER_FILE "answer.json"
#define VERDICT_FILE "compare.json"

typedef struct {
    gboolean no_plots, overlay, learns_drift, verbose;
    gboolean json; // so nothing is printed here
    char *output;
    GStrv settings, labels;
} ReportOptions;

// Warns of a table that was cut off.
Run *report_read_run(const char *folder, GError **error);

// From the folder's spec.yaml, with the settings over it.
bool report_read_style(const char *folder, GStrv settings, PlotStyle *style, GError **error);

// Warns of each plot that needed more height than the style gives. `pictures` may be NULL.
void report_check_heights(const GArray *pictures, const PlotStyle *style);

// Adds its cases to `tally`.
bool report_run(const char *folder, const ReportOptions *options, Tally *tally, GError **error);

// Writes the two pages again, with the plots that the folder has. Only if it has none are they
// drawn.
bool report_rewrite_pages(const char *folder, GError **error);

json_t *report_read_json(const char *folder, const char *name); // NULL if it has none
bool report_store_json(const char *folder, const char *name, const json_t *value, GError **error);

// Prints the folder's answer.json on one line, with the folder and any comparison's verdict.
void report_print_json(const char *folder, json_t *verdict);
void report_print_line(const json_t *value);

#endif
