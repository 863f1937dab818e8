// Choosing the earlier runs that a run is judged against, and naming those that are left out.
#ifndef EXPERIMENT_HISTORY_H
#define EXPERIMENT_HISTORY_H

#include "store/archive.h"

Archive history_list(const char *folder); // as archive_list

// Leaves the runs that came before this one on its hardware, and gives their times.
GPtrArray *history_keep(GPtrArray *archive, const Run *run, size_t *elsewhere);

// For a command that takes this run for the newest.
void history_warn_of_newer(const Archive *archive, const Run *run);

#endif
