// Advice: after a whole run, trying other modes where the GPU lost, into its ADVICE_FOLDER.
#ifndef EXPERIMENT_ADVISE_H
#define EXPERIMENT_ADVISE_H

#include "experiment/experiment.h"
#include "experiment/options.h"

// The run is complete without it, so only a signal makes it fail.
bool advise(Experiment *experiment, const char *run_folder, const RunOptions *options,
            GError **error);

#endif
