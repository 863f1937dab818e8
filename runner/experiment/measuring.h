// Sweeping a run into its folder, with progress, and recording how that ended.
#ifndef EXPERIMENT_MEASURING_H
#define EXPERIMENT_MEASURING_H

#include "experiment/experiment.h"
#include "experiment/options.h"
#include "sweep/request.h"

// `run` is the experiment's own, or a confirmation of some of its cases. Running out of the budget
// is no error: the run is then left interrupted.
bool measure_run(Experiment *experiment, Run *run, SweepKind kind, const char *folder,
                 const RunOptions *options, GError **error);

// The same for today's side of a duel, and with it the rival's.
bool measure_duel(Experiment *experiment, Run *run, const SweepRequest *rival, const char *folder,
                  const RunOptions *options, GError **error);

#endif
