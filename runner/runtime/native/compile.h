// Compiling an experiment's builds side by side, in a temporary folder, so that a mistake in the
// source leaves no run behind.
#ifndef RUNTIME_NATIVE_COMPILE_H
#define RUNTIME_NATIVE_COMPILE_H

#include "runtime/native/builds.h"

// The compilers' own words are in the error or, if all succeed, in `warnings`.
bool native_compile(Native *native, const Machine *machine, GString *warnings, GError **error);

#endif
