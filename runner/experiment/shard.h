// Splitting a run among machines. A share is a whole set of parameter values, with every size and
// its baseline, so that no speedup is a ratio between two machines.
#ifndef EXPERIMENT_SHARD_H
#define EXPERIMENT_SHARD_H

#include "record/run.h"

size_t shard_most_useful(const Run *run); // more would be left empty

// Drops the cases of the other shards. `index` is from 1.
void shard_keep(Run *run, uint32_t index, uint32_t count);

#endif
