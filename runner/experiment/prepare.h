// All that can be found wrong before the first measurement.
#ifndef EXPERIMENT_PREPARE_H
#define EXPERIMENT_PREPARE_H

#include "experiment/experiment.h"
#include "experiment/options.h"

// Each takes a GPtrArray of Experiment.
bool run_take_turn(const GPtrArray *experiments, RunOptions *options, GError **error);
// Takes the machine's turn, and then plans and compiles each.
bool run_prepare(GPtrArray *experiments, RunOptions *options, const Cpu *cpu, GError **error);

bool run_open_against(Experiment *experiment, RunOptions *options, GError **error);

#endif
