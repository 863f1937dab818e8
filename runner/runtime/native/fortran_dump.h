// The signature of a Fortran procedure, from what gfortran prints for DUMP_OPTION.
#ifndef RUNTIME_NATIVE_FORTRAN_DUMP_H
#define RUNTIME_NATIVE_FORTRAN_DUMP_H

#include "runtime/native/signature.h"

#define DUMP_OPTION "-fdump-fortran-original"

// `name` is its bind(C) name, or else its own in any letter case. It may start with MODULE::.
void fortran_dump_read(const char *dump, const char *name, Signature *signature);

#endif
