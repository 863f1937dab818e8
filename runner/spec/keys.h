// The table of keys, which drives reading, defaults, help, the schema and "did you mean".
#ifndef SPEC_KEYS_H
#define SPEC_KEYS_H

#include "spec/forms.h"
#include "spec/spec.h"

// It may rewrite `node`, to spell out what it means.
typedef void ReadKey(Spec *spec, Node *node, Problems *problems);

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
extern const char *const boolean_words[];

// In bind.c.
bool size_is_formula(const Node *item);
ReadKey bind_workload, bind_sizes, bind_params, bind_cpu_variants, bind_gpu_variants, bind_block,
    bind_grid, bind_where, bind_baseline;

// Gives the node's text, or reports that it has none and gives NULL.
const char *key_text(const Node *node, const char *what, Problems *problems);
bool key_boolean(const Node *node, Problems *problems);
// Gives the node's place among `names`, or reports it and gives -1.
int key_choice(const Node *node, const char *what, const char *const *names, Problems *problems);

#endif
