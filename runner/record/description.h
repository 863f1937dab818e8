// A workload as plain data, so that the parent need not load its code.
#ifndef RECORD_DESCRIPTION_H
#define RECORD_DESCRIPTION_H

#include "record/case.h"

typedef struct {
    const char *name, *help, *preset;
    uint32_t kind;
    double min, max;
    const char *choices; // joined by CHOICE_SEPARATOR
} ParamInfo;

#define CHOICE_SEPARATOR ", "

typedef struct {
    const char *name, *help;
    uint32_t device, flags;
} VariantInfo;

typedef struct {
    const char *name, *help;
    const char *libraries;
    const char *no_gpu_module_reason; // set when its GPU variants cannot be known
    GArray *params, *variants;
} Description;

void description_init(Description *description);
void description_clear(Description *description);
void description_param_names(const Description *description, const char **names); // ends with NULL
json_t *description_to_json(const Description *description);
void description_from_json(const json_t *object, Description *description);

#endif
