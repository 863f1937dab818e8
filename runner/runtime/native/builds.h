// The distinct modules that an experiment's cases need.
#ifndef RUNTIME_NATIVE_BUILDS_H
#define RUNTIME_NATIVE_BUILDS_H

#include "spec/spec.h"

// One parameter of a function, as it must be declared.
typedef struct {
    PassKind kind;
    const char *name;
    uint32_t type;
    uint32_t buffer; // its place in gx_call.buf
    bool is_const;
} Parameter;

// A variant with one set of defines and types, which becomes one module.
typedef struct {
    const OwnVariant *variant;
    const char *name;    // of its files, such as gpu-tiled-3fa09c41d2e7
    const char *defines; // as lines of C
    GArray *parameters;  // of Parameter
    GPtrArray *commands; // of GStrv, once it is compiled
} Build;

// What the native runtime knows of one experiment.
typedef struct {
    const Spec *spec;
    GPtrArray *variants; // of OwnVariant: the spec's that are native
    GPtrArray *builds;   // of Build
    GHashTable *builds_by_key;
    const char *missing_compiler[LANGUAGE_COUNT]; // why that language cannot be built
    const char *versions[LANGUAGE_COUNT];         // of the compilers that were used
    char *folder;                                 // where the modules are
    bool is_staged;                               // that folder is a temporary one
} Native;

const char *build_module_path(const Native *native, const Build *build);

// The build for a variant at a point; a new one only before compiling. `buffers` is the point's
// GArray of BoundBuffer. NULL if there is none.
Build *builds_provide(Native *native, const OwnVariant *variant, const Point *point,
                      const double *values, const GArray *buffers, Problems *problems);
void build_free(Build *build);

const char *parameter_c_type(const Parameter *parameter); // "const float *", "int64_t"

// "void saxpy(int64_t n, float a, const float *x, float *y)"
const char *build_signature(const Build *build, const char *function);

#endif
