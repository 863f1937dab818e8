// A variant that the spec gives as source code, or as a library.
#ifndef SPEC_OWN_VARIANT_H
#define SPEC_OWN_VARIANT_H

#include "spec/formula.h"
#include "spec/language.h"

typedef enum { PASS_BUFFER, PASS_SCALAR, PASS_STREAM, PASS_BLOCK, PASS_GRID } PassKind;

// One parameter of the variant's function. A buffer is found by its name, point by point.
typedef struct {
    PassKind kind;
    const char *name;
    Origin origin;
    uint32_t type; // of a scalar
    Formula value;
} Passed;

typedef struct {
    const char *name;
    Formula value;
    const char *text; // in place of a value; it may hold {PARAM}
} Define;

typedef struct {
    const char *name;
    uint32_t device, flags;
    Node *node; // in the spec, which is pointed at the run's copies of the sources
    Language language;
    GPtrArray *sources; // as written; the first defines the function. Empty for a library
    const char *library;
    const char *function, *setup, *teardown;
    bool is_kernel, is_isolated;
    GPtrArray *options, *libs; // `flags` and `libs`, a word each
    GArray *defines;           // of Define
    GArray *passed;            // of Passed; empty passes the size, then every buffer
    Formula shared_bytes;
    double tolerance;
} OwnVariant;

void own_variant_free(OwnVariant *variant);

#endif
