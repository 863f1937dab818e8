// The user's own code in one experiment. Planning evaluates its expressions and notes the builds
// that its cases need; code_compile makes them; code_keep puts them in the run folder; and
// code_bind then tells a worker what to load and call. Nothing before code_compile touches it.
#ifndef CODE_CODE_H
#define CODE_CODE_H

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

typedef struct {
    const Spec *spec;
    const OwnVariant *reference; // of a workload that the spec describes
    GPtrArray *builds;           // of Build
    GHashTable *builds_by_key, *files, *buffers;
    GHashTable *unchosen_references;              // of Case, by point
    const char *missing_compiler[LANGUAGE_COUNT]; // why that language cannot be built
    const char *versions[LANGUAGE_COUNT];         // of the compilers that were used
    char *folder;                                 // where the modules are
    bool is_staged;                               // that folder is a temporary one
} Code;

Code *code_new(const Spec *spec);
void code_free(Code *code);

const char *code_module_path(const Code *code, const Build *build);

// Sets the values that a set of parameter values decides; `values` has MAX_NAMES places.
void code_param_values(Code *code, const Point *point, double *values, Problems *problems);

// Adds the size and the scalars, and describes the point's buffers.
void code_bind_point(Code *code, const Point *point, double *values, Binding *binding,
                     Problems *problems);

// A built-in workload's buffers are known only to the worker that has shaped the point.
void code_note_buffers(Code *code, const Point *point, const Binding *shaped);

// Checks the case's values, and notes its build. Gives NULL, or why the case must be skipped.
const char *code_plan_case(Code *code, const Case *item, Problems *problems);

// A case that `only` leaves out may still lend its launch to a GPU reference.
void code_note_unchosen(Code *code, const Case *item, Problems *problems);

// For the case at `index`, and its reference. Gives NULL, or why the case must be skipped.
const char *code_bind(Code *code, const Run *run, size_t index, Binding *binding);

#endif
