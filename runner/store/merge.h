// Joining the shards of one run.
#ifndef STORE_MERGE_H
#define STORE_MERGE_H

#include "base/error.h"
#include "record/run.h"

typedef struct {
    const char *folder;
    Run *run;
} Shard;

// Refuses a GArray of Shard that has one twice, or mixes specs, code or hardware.
bool merge_check(const GArray *shards, GError **error);

// "2 and 5": the shards that are not there, or did not finish. NULL if there are none.
const char *merge_lacking(const GArray *shards, bool unfinished);

// Writes the whole run into an empty folder. A missing shard's cases are left pending.
Run *merge_write(const GArray *shards, const char *folder, GError **error);

const char *merge_drivers(const GArray *shards); // a list of them if they differ, and else NULL

#endif
