// Splitting a run among machines. A share is whole sets of parameter values or, where there are
// more shards than sets, a range of one set's sizes. Each size keeps its baseline, so that no
// speedup is a ratio between two machines.
#ifndef EXPERIMENT_SHARD_H
#define EXPERIMENT_SHARD_H

#include "record/run.h"

uint32_t shard_count_of_sets(const Run *run);
uint32_t shard_count_used(const Run *run, uint32_t count); // the others are left empty

// Drops the cases of the other shards. `index` is from 1.
void shard_keep(Run *run, uint32_t index, uint32_t count);

#endif
