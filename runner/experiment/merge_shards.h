// Joining the folders of shards into one run, and concluding it.
#ifndef EXPERIMENT_MERGE_SHARDS_H
#define EXPERIMENT_MERGE_SHARDS_H

#include "experiment/options.h"

bool merge_shards(char **folders, const RunOptions *options, GError **error);

#endif
