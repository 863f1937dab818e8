// Where runs go: results/NAME/TIME, or a folder that the user names.
#ifndef STORE_FOLDER_H
#define STORE_FOLDER_H

#include "base/error.h"

// A named folder must be new or empty. The caller frees the path.
char *folder_create(const char *named, const char *experiment, GError **error);

// Points `latest`, beside the folder, at it.
bool folder_mark_latest(const char *folder, GError **error);

#endif
