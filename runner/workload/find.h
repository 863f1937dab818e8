// Where workloads' modules are.
#ifndef WORKLOAD_FIND_H
#define WORKLOAD_FIND_H

#include <glib.h>
#include <stdbool.h>

// A name with a dot or a slash is the path of a plug-in.
bool workload_is_plugin(const char *name);

GStrv workload_builtin_names(void); // sorted

// The module's absolute path, or NULL with `problem` set. A plug-in is relative to `folder`.
char *workload_find(const char *name, const char *folder, const char **problem);

const char *workload_gpu_part(const char *path, const char *backend); // the module beside it

#define KEPT_WORKLOAD "code/workload"

// The copy in a run's folder, for the caller to free; or NULL.
char *workload_find_kept(const char *name, const char *run_folder);

#endif
