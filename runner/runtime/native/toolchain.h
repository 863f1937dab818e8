// The compilers for the user's code: CC, CXX, CUDACXX and FC, or else cc, c++, nvcc and gfortran.
#ifndef RUNTIME_NATIVE_TOOLCHAIN_H
#define RUNTIME_NATIVE_TOOLCHAIN_H

#include "spec/own_variant.h"

// The words that start its command, as a GPtrArray of interned text; NULL if it is not installed.
GPtrArray *toolchain_command(Language language);
const char *toolchain_missing(Language language); // NULL if it is installed
const char *toolchain_version(Language language);

#endif
