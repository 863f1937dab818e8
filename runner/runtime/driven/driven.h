// The functions of one experiment that a language's driver calls. They are all in one language.
#ifndef RUNTIME_DRIVEN_DRIVEN_H
#define RUNTIME_DRIVEN_DRIVEN_H

#include "program/driver_process.h"
#include "runtime/runtime.h"

typedef struct {
    const Spec *spec;
    GPtrArray *variants; // of OwnVariant
    char *scratch;       // for the drivers' pipes and outputs; NULL until they may be run
    uint32_t cores;
    json_t *of_user;            // as program/variables.h has it
    const char *root, *kept_at; // the folder that holds all the sources, and that of their copies
    DriverProcess probe;        // which finds the outputs at each problem
    GHashTable *found;          // by problem
} Driven;

// In describe.c. The last two give new references, for program/driver_process.h.
const char *driven_missing(const Driven *driven, const OwnVariant *variant);
json_t *driven_describe(const Driven *driven, const OwnVariant *variant);
json_t *driven_inputs_request(const Driven *driven, const Point *point, uint64_t generation);

bool driven_keep(void *state, const char *run_folder, GError **error); // in keep.c

#endif
