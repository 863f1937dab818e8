// Building OpenMP `target` and OpenACC code, so that a GPU variant cannot run on the host.
#ifndef RUNTIME_NATIVE_OFFLOADING_H
#define RUNTIME_NATIVE_OFFLOADING_H

#include "runtime/native/builds.h"

// Adds the options that turn on OpenMP, and offloading for the variant's side.
void offloading_add_options(GPtrArray *command, const Native *native, const OwnVariant *variant,
                            const Compiler *compiler);

// Once its objects are compiled, sets the build's `offloading` and `declined`.
void offloading_inspect(const Native *native, Build *build);

// Once it is linked. Gives NULL, or a problem.
const char *offloading_vet(const Native *native, const Build *build);

#endif
