// The second half of a build: with the user's code compiled, its signatures are matched to the
// args, and the code that calls it is written.
#ifndef RUNTIME_NATIVE_GLUE_H
#define RUNTIME_NATIVE_GLUE_H

#include "runtime/native/builds.h"

// Adds the commands that finish the module, or sets `problem` to what follows the variant's name in
// a message. `dump` is what the commands that end with DUMP_OPTION printed.
bool glue_prepare(const Native *native, Build *build, const char *dump, const char **problem,
                  GError **error);

#endif
