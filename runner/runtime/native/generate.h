// The two small files that make a module of the user's function. The caller frees each text.
//
// The entry includes the user's source, checks the function's signature against `args`, and gives
// its address. The module, in plain C against gpuexp.h, calls that address. Keeping them apart
// keeps the user's macros away from the header.
#ifndef RUNTIME_NATIVE_GENERATE_H
#define RUNTIME_NATIVE_GENERATE_H

#include "runtime/native/builds.h"

// `included` is the source, or the prototypes of a Fortran one; NULL for a library.
char *generate_entry(const Build *build, const char *included);
char *generate_module(const Build *build);

#endif
