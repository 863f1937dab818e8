// The shared libraries that modules load.
#ifndef RUNTIME_NATIVE_NEEDS_H
#define RUNTIME_NATIVE_NEEDS_H

#include "base/error.h"

// Their paths, directly or through each other, but for those of the languages and of gpuexp itself.
// It is NULL if the loader cannot be asked. The caller frees the array.
GPtrArray *needs_of(const GPtrArray *modules);

// Rewrites a module or a library, so that it takes whatever lies in `folder` from there once that
// is in LD_LIBRARY_PATH.
bool needs_loosen(const char *path, const char *folder, GError **error);

#endif
