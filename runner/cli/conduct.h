// Taking one planned experiment to its answer: its folder, its sweep, its report, its comparison.
#ifndef CLI_CONDUCT_H
#define CLI_CONDUCT_H

#include "cli/cli.h"

typedef struct {
    char *output, *resume, *budget, *shard, *tag, *threshold;
    GStrv settings, only;
    gboolean profile, quick, require_gpu, no_plots, quiet, samples, compare;

    double stop_at_s; // on clock_now_s; infinity without a budget
    uint32_t shard_index, shard_count;
    uint32_t specs_to_come; // after the one in hand
    bool has_turn;
} RunOptions;

typedef struct {
    const char *folder; // NULL if it got none
    Tally tally;
    size_t regressed;
    bool is_out_of_time;
} Outcome;

// `folder` is locked and empty; NULL makes one.
bool conduct_new(Experiment *experiment, const char *folder, const RunOptions *options,
                 Outcome *outcome, GError **error);

// Measures what the folder's run still lacks. The experiment holds that run.
bool conduct_rest(Experiment *experiment, const char *folder, const RunOptions *options,
                  Outcome *outcome, GError **error);

// What follows the measuring of a run, or the merging of its shards. `experiment` may be NULL,
// and then nothing can be measured again.
bool conduct_conclusion(Experiment *experiment, const Run *run, const char *folder,
                        const RunOptions *options, Outcome *outcome, GError **error);

int outcome_status(const Outcome *outcome);

// In resume.c. `given` is the spec on the command line, or NULL.
bool resume_run(Experiment *given, RunOptions *options, const Cpu *cpu, Outcome *outcome,
                GError **error);

// In run.c.
int worse_status(int first, int second);
GStrv run_overrides(const RunOptions *options); // the caller frees them
void run_options_clear(RunOptions *options);
bool run_take_turn(const GPtrArray *experiments, RunOptions *options, GError **error);
bool run_prepare(GPtrArray *experiments, RunOptions *options, const Cpu *cpu, GError **error);

#endif
