// One experiment as Slurm jobs: an array of shards, and a merge that waits for it.
#ifndef EXPERIMENT_SLURM_H
#define EXPERIMENT_SLURM_H

#include "base/error.h"

typedef struct {
    const char *name;
    const char *folder; // absolute: for the scripts, the logs and the shards
    unsigned shards;
    bool needs_gpu;
    char **run_words, **merge_words; // for gpuexp's two commands
    char **slurm_words;              // the user's options for sbatch
    char **merge_slurm_words;        // those that replace them for the merge; or NULL
} Submission;

void slurm_show(const Submission *submission);

// Sets `merge_status` to the merge's exit status if the user asked sbatch to wait, and else to 0.
bool slurm_submit(const Submission *submission, int *merge_status, GError **error);

#endif
