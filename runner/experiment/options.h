// What the user has asked of a run, beyond its spec, and of a comparison.
#ifndef EXPERIMENT_OPTIONS_H
#define EXPERIMENT_OPTIONS_H

#include <stdint.h>

#include "experiment/old_version.h"

typedef struct {
    char *output, *resume, *budget, *shard, *tag, *threshold_text, *against;
    GStrv settings, only;
    gboolean profile, quick, require_gpu, no_plots, quiet, samples, compare, is_judged, json;
    gboolean verbose;
    gboolean accepts_outputs;

    double threshold; // as a fraction
    double stop_at_s; // on clock_now_s; infinity without a budget
    uint32_t shard_index, shard_count;
    uint32_t specs_to_come; // after the one in hand
    bool has_turn;
    OldVersion *old; // the run that `against` names, once it is open
} RunOptions;

typedef struct {
    gboolean no_plots, any_machine;
    gboolean json; // so nothing is printed here
    const char *output;
    double threshold;
    bool is_by_duel;     // the verdict rests on the duel in the newer run's AGAINST_FOLDER
    bool expects_newest; // it warns of a newer run that has not finished
} CompareOptions;

void run_options_clear(RunOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)

GStrv run_overrides(const RunOptions *options); // of the spec's keys; the caller frees them
bool read_threshold(const char *text, double *threshold, GError **error); // NULL is the default

#endif
