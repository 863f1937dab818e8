// Measuring a comparison's suspects again, as a small run inside the run's folder.
#ifndef EXPERIMENT_CONFIRM_H
#define EXPERIMENT_CONFIRM_H

#include "experiment/experiment.h"
#include "experiment/options.h"

// `suspects` is a set of case ids. A confirmation that has finished is not repeated.
bool confirm_suspects(Experiment *experiment, const char *run_folder, GHashTable *suspects,
                      const RunOptions *options, GError **error);

#endif
