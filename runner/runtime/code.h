// What is known of the user's own code in one experiment. own_code.h makes and binds it.
#ifndef RUNTIME_CODE_H
#define RUNTIME_CODE_H

#include "runtime/point_binding.h"
#include "runtime/runtimes.h"

typedef struct {
    const Spec *spec;
    const OwnVariant *reference; // of a workload that the spec describes, if it needs one
    const char *libraries;       // the versions of what its interpreted code imports
    Runtimes runtimes;
    DataFiles files;
    GHashTable *buffers;
    GHashTable *unchosen_references; // of Case, by point
    json_t *loaded;    // the name of each file that its processes have loaded, by its path
    double patience_s; // as in a WorkerSetup, for finding a point's buffers
} Code;

const OwnVariant *code_variant_of(const Code *code, const Case *item); // NULL for a workload's own

// NULL, or what this machine lacks to build or load the variant.
const char *code_lacks_for(const Code *code, const OwnVariant *variant);

#endif
