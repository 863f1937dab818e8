// A workload's code, loaded into a worker.
#ifndef WORKLOAD_MODULE_H
#define WORKLOAD_MODULE_H

#include "base/error.h"
#include "record/description.h"

// The tables are copies at this release's sizes, whichever release the module was built for.
typedef struct {
    gx_workload workload;
    GArray *params;   // of gx_param
    GArray *variants; // of gx_variant
    Description description;
    const char *path;
} Module;

// Loads NAME.so and, unless `gpu_suffix` is NULL, NAME.SUFFIX.so if it is there.
bool module_load(Module *module, const char *path, const char *gpu_suffix, GError **error);
// For a module that was loaded without it. Gives NULL, or why there are no GPU variants.
const char *module_load_gpu_part(Module *module, const char *suffix);
void module_clear(Module *module);

const gx_variant *module_variant(const Module *module, const Case *item);

#endif
