// The commands, and the steps that several of them take. A command gives its exit status, or sets
// `error` for main to print.
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "base/error.h"
#include "code/code.h"
#include "workload/worker.h"

typedef int Command(char **arguments, GError **error);
Command command_run, command_check, command_list, command_report, command_machine, command_new,
    command_compare, command_merge, command_submit, command_schema;

typedef struct {
    const char *usage, *summary;
    const GOptionEntry *options;
    bool shows_spec_keys;
    const char *needs; // what at least one argument must be, or NULL
} Syntax;

// Gives the arguments that are not options; the caller frees them. --help prints and exits.
GStrv parse_arguments(char **arguments, const Syntax *syntax, GError **error);

// One line on standard error, safe for a terminal.
void warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Waits until no other run has these cores, or the GPUs in a GArray of int.
bool take_turn(const GArray *gpu_ordinals, double stop_at_s, GError **error);

typedef struct {
    Spec *spec;
    Code *code; // NULL until it is planned
    Run *run;   // the same
    WorkerSetup worker;
    Worker *planner; // after it has measured the ceilings, left for the first round; or NULL
} Experiment;

void experiment_free(Experiment *experiment);

// A GPtrArray of Experiment, with the mistakes of all the specs in one error.
GPtrArray *experiments_load(char **paths, const char *const *overrides, const Cpu *cpu,
                            GError **error);
bool experiment_plan(Experiment *experiment, const Cpu *cpu, bool measures_ceilings,
                     GError **error);
WorkerSetup experiment_worker_setup(const Spec *spec);
bool experiment_plan_with(Experiment *experiment, Worker *worker, const Cpu *cpu, GError **error);
bool experiment_compile(Experiment *experiment, GError **error);

// Makes one call of the experiment's one case, in this process.
int experiment_profile(Experiment *experiment, const Cpu *cpu, GError **error);

// Why the experiment's GPU cases cannot run; NULL if they can, or if it has none.
const char *experiment_no_gpu_reason(const Experiment *experiment);

typedef struct {
    size_t ok, failed;
} Tally;

// Derives a run's tables, plots and answer from its folder alone.
bool report_folder(const char *folder, bool draws_plots, Tally *tally, GError **error);

#endif
