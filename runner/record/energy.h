// What a run that measures energy knows of its two counters.
#ifndef RECORD_ENERGY_H
#define RECORD_ENERGY_H

#include <math.h>
#include <stdint.h>

#include "base/fields.h"

enum { ENERGY_ROUNDS = 3 }; // a case's first, which measure it

typedef struct {
    uint32_t is_asked;
    double idle_w[2];        // by GX_CPU and GX_GPU; NaN for a counter that cannot be read
    const char *problems[2]; // and then why
    uint32_t cpu_has_memory; // its counter covers that too
} Counters;

static inline Counters no_counters(void)
{
    return (Counters){.idle_w = {NAN, NAN}};
}

extern const Field counters_fields[];

#endif
