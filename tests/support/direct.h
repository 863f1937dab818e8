// Calls a built-in workload's host code directly, on inputs that the test chooses.
#ifndef TESTS_DIRECT_H
#define TESTS_DIRECT_H

#include "support/unit.h"
#include "workload/shape.h"

typedef struct {
    Module module;
    Shape shape;
    void *buffers[MAX_BUFFERS];
    gx_call call;
} Direct;

// `params` has a value for each parameter, as text. The buffers start as garbage.
Direct *direct_new(const char *workload, uint64_t size, const char *const *params);
void direct_free(Direct *direct);

void direct_fill(Direct *direct, uint64_t seed);

// These poison the GX_OUT buffers first.
void direct_reference(Direct *direct);
void direct_run(Direct *direct, const char *cpu_variant, uint32_t threads);

#endif
