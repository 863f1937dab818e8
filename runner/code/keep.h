// What a run keeps of the user's code, in its code/ folder: the modules and generated files, the
// sources with their own headers, and build.json with the commands and the compilers' versions.
#ifndef CODE_KEEP_H
#define CODE_KEEP_H

#include "code/code.h"

// Also points the spec at the copies, so that the run's spec.yaml repeats the experiment.
bool code_keep(Code *code, const char *run_folder, GError **error);

#endif
