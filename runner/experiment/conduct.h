// Taking planned experiments to their answers: a folder, the measuring, and the conclusion.
#ifndef EXPERIMENT_CONDUCT_H
#define EXPERIMENT_CONDUCT_H

#include "experiment/experiment.h"
#include "experiment/options.h"
#include "experiment/outcome.h"

// `folder` is locked and empty; NULL makes one.
bool conduct_new(Experiment *experiment, const char *folder, const RunOptions *options,
                 Outcome *outcome, GError **error);

// Measures what the folder's run still lacks. The experiment holds that run.
bool conduct_rest(Experiment *experiment, const char *folder, const RunOptions *options,
                  Outcome *outcome, GError **error);

// Each of a GPtrArray of Experiment, in a new folder. Prints their errors, and gives the exit
// status.
int conduct_all(const GPtrArray *experiments, RunOptions *options);

#endif
