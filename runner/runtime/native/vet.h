// Mistakes that no compiler reports, and that would give a wrong call or a false number.
// Each gives NULL, or a problem that the caller frees. They are safe in any thread.
#ifndef RUNTIME_NATIVE_VET_H
#define RUNTIME_NATIVE_VET_H

// `dump` is what gfortran prints for DUMP_OPTION. `routine` may be NULL.
char *vet_fortran_routine(const char *dump, const char *routine);

// `path` is a shared object, or NULL.
char *vet_openmp(const char *path);

#endif
