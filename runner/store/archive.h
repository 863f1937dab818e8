// An experiment's runs, as a folder of run folders. Each is read only as far as a history needs,
// so that years of them are quick.
#ifndef STORE_ARCHIVE_H
#define STORE_ARCHIVE_H

#include "base/error.h"
#include "record/run.h"

typedef struct {
    char *folder;
    Run *run; // only what run.json says: it has no cases
    bool is_accepted;
} Archived;

// A GPtrArray of Archived, oldest first: the finished runs in the folder that are not shards.
// Adds to `problems` a text for each run.json that cannot be read.
GPtrArray *archive_list(const char *folder, GPtrArray *problems);

// The newest run of that name in the folder that began after it and has not finished; or NULL.
const char *archive_newer_unfinished(const char *folder, const Run *run);

// Records, if it can, which cases a run's history found slower, one id a line; NULL for none.
void archive_mark_slower(const char *run_folder, const char *ids);

// Marks the run as the new normal.
bool archive_accept(const char *run_folder, GError **error);
bool archive_is_accepted(const char *run_folder);

typedef struct {
    const char *id, *flags;
    Status status;
    double time_s;
    bool was_slower; // than its own history, and nobody accepted that
} ArchivedTime;

typedef struct {
    Case item; // its variant may be "best"
    const char *verdict;
    double size, size_lo, size_hi;
} ArchivedCrossing;

// GArrays of those, from results.csv and crossovers.csv.
GArray *archive_times(const Archived *archived, GError **error);
GArray *archive_crossings(const Archived *archived); // empty if the run has none

#endif
