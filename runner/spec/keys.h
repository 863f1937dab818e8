// The table of keys, which drives reading, defaults, help, the schema and "did you mean".
#ifndef SPEC_KEYS_H
#define SPEC_KEYS_H

#include "spec/forms.h"
#include "spec/spec.h"

typedef struct {
    const char *section; // cpu, gpu, plot or NULL
    const char *name;    // NULL ends the table
    const char *preset;  // as YAML; NULL if the key is required
    ReadKey *read;       // when the file is loaded
    ReadKey *bind;       // once the workload is known
    const char *help;
    Form form;
} Key;

extern const Key spec_keys[];

#endif
