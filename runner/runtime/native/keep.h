// What a run keeps of the user's code, in its code/ folder: the modules and generated files, the
// sources with their own headers, and build.json with the commands and the compilers' versions.
#ifndef RUNTIME_NATIVE_KEEP_H
#define RUNTIME_NATIVE_KEEP_H

#include "runtime/native/builds.h"

// Also points the spec at the copies, so that the run's spec.yaml repeats the experiment.
bool native_keep(Native *native, const char *run_folder, GError **error);

#endif
