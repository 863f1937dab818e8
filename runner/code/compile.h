// Compiling an experiment's builds side by side, in a temporary folder, so that a mistake in the
// source leaves no run behind.
#ifndef CODE_COMPILE_H
#define CODE_COMPILE_H

#include "code/code.h"

// The compilers' own words are in the error or, if all succeed, in `warnings`.
bool code_compile(Code *code, const Machine *machine, GString *warnings, GError **error);

#endif
