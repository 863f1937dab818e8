// Sending experiments to Slurm, as shards.
#ifndef EXPERIMENT_SUBMIT_H
#define EXPERIMENT_SUBMIT_H

#include "experiment/options.h"

typedef struct {
    RunOptions run;
    int shards;
    gboolean dry_run;
    char **slurm_words, **merge_slurm_words;
} SubmitOptions;

bool submit_all(char **paths, const SubmitOptions *options, GError **error);

#endif
