// What a command needs to compile Fortran. Each `path` is a source's, and absolute.
#ifndef RUNTIME_NATIVE_FORTRAN_COMMAND_H
#define RUNTIME_NATIVE_FORTRAN_COMMAND_H

#include "runtime/native/builds.h"

// Refuses a source that sets one of the build's defines itself.
bool fortran_command_vet(const Native *native, const Build *build, const char *path,
                         GError **error);

// For what command_begin gave. Gives true if it can also list the files that it reads.
bool fortran_command_adapt(const Native *native, const Build *build, GPtrArray *command,
                           const char *path);

// Adds a command that prints the source's signatures.
bool fortran_command_dump(const Native *native, Build *build, const char *path, GError **error);

#endif
