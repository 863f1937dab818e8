// A small run in a folder inside another's: its advice, a confirmation, or one side of a duel.
#ifndef EXPERIMENT_INNER_RUN_H
#define EXPERIMENT_INNER_RUN_H

#include "record/run.h"
#include "spec/spec.h"

// Like the run in that folder, with no cases. It does not race, so its cases bring their rounds.
Run *inner_run_new(const char *run_folder, GError **error);

bool inner_run_store(const char *folder, const Run *run, const Spec *spec, GError **error);

#endif
