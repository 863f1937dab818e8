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
GPtrArray *archive_list(const char *folder);

// Marks the run as the new normal.
bool archive_accept(const char *run_folder, GError **error);
bool archive_is_accepted(const char *run_folder);

typedef struct {
    const char *id, *flags;
    Status status;
    double time_s;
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
