// OpenBLAS, loaded at run time so that a wrong detection of the CPU can be corrected.
#ifndef KERNELS_OPENBLAS_H
#define KERNELS_OPENBLAS_H

#include "common/matrix.h"

// The version, the kernels in use and the kind of threads: a module's `libraries`.
const char *openblas_describe(void);

// A variant's `accepts`. It declines if OpenBLAS is missing or cannot serve call->threads.
const char *openblas_accepts(gx_call *call);

// A variant's `setup`. It flags the case "weak-blas" if the kernels are older than the CPU.
// Each product then runs on the thread that asks for it, and a team's threads may ask at once.
const char *openblas_setup(gx_call *call);

void openblas_multiply(const MatrixProduct *product);

// For a GX_OWN_THREADS variant, in place of those two: products run on call->threads threads of
// OpenBLAS's, which end with the case.
const char *openblas_threaded_setup(gx_call *call);
void openblas_threaded_multiply(const gx_call *call, const MatrixProduct *product);
void openblas_threaded_teardown(gx_call *call);

#endif
