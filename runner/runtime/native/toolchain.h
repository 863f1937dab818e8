// The compilers for the user's code: a variant's own; or CC, CXX, CUDACXX and FC; or else cc, c++,
// nvcc and gfortran.
#ifndef RUNTIME_NATIVE_TOOLCHAIN_H
#define RUNTIME_NATIVE_TOOLCHAIN_H

#include "record/gpu.h"
#include "spec/spec.h"

typedef enum { FAMILY_OTHER, FAMILY_GNU, FAMILY_CLANG, FAMILY_NVIDIA_HPC } Family;

typedef struct {
    GPtrArray *words;    // that start its command
    const char *missing; // why it cannot be run, or NULL
    // Once it has been run.
    const char *version;
    Family family;
    bool offloads; // it is GCC, with its compiler for NVIDIA's GPUs
} Compiler;

typedef struct Toolchain Toolchain;

Toolchain *toolchain_new(void);
void toolchain_free(Toolchain *toolchain);

void toolchain_suit_gpu(Toolchain *toolchain, const Gpu *gpu); // before nvcc is identified

// A variant's `compiler` serves the language of its first source. This runs nothing.
const Compiler *toolchain_find(Toolchain *toolchain, const OwnVariant *variant, Language language);
// The same, but asks it what it is. `variant` may be NULL.
const Compiler *toolchain_identify(Toolchain *toolchain, const OwnVariant *variant,
                                   Language language);
// gfortran, which reads the signatures whichever compiler builds the code.
const Compiler *toolchain_fortran_reader(Toolchain *toolchain);

// Of those that were identified, or NULL.
const char *toolchain_versions(const Toolchain *toolchain, Language language);

#endif
