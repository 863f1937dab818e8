// The files and the compiler commands of one build. Commands run in the spec's folder, so that
// relative paths in flags mean what the user expects.
#ifndef RUNTIME_NATIVE_COMMANDS_H
#define RUNTIME_NATIVE_COMMANDS_H

#include "runtime/native/builds.h"

// Writes the build's generated files into the runtime's folder, and sets its commands.
// `gpu` decides the architecture; it may have no name.
bool commands_prepare(const Native *native, Build *build, const Gpu *gpu, GError **error);

// A word of flags or libs, with any relative path in it made absolute. `previous` may be NULL.
const char *commands_absolute_option(const Spec *spec, const char *previous, const char *word);

bool commands_is_shared_object(const char *word);

// A Fortran build has one command that ends with each of these. The prototypes belong in this file.
#define DUMP_OPTION "-fdump-fortran-original"
#define PROTOTYPES_OPTION "-fc-prototypes"
const char *commands_prototypes_path(const Native *native, const Build *build);

#endif
