// Where runs go: results/NAME/TIME, or a folder that the user names.
#ifndef STORE_FOLDER_H
#define STORE_FOLDER_H

#include "base/error.h"
#include "record/run.h"

// Whether a run could be made in results/NAME. It creates nothing.
bool folder_check_home(const char *experiment, GError **error);

// A named folder must be new or empty. The caller frees the path.
char *folder_create(const char *named, const char *experiment, GError **error);

// Empties a folder that has only what a run writes before its run.json; any other is refused.
bool folder_clear_debris(const char *folder, bool was_locked_before, GError **error);

// Renames the folder, and leaves an empty one. Gives the new name, which the caller frees.
char *folder_set_aside(const char *folder, GError **error);

// Replaces a link with where it leads, since another run may take `latest` meanwhile.
void folder_follow_link(char **folder);

// Points `latest` at a folder in results/NAME, unless a newer run has it.
bool folder_mark_latest(const char *folder, const Run *run, GError **error);

#endif
