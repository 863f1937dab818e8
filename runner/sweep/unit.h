// A unit is one round of a point's cases. It is stored whole, so that paired cases stay paired.
#ifndef SWEEP_UNIT_H
#define SWEEP_UNIT_H

#include "sweep/crew.h"
#include "sweep/sweep.h"

typedef struct {
    const Sweep *sweep;
    Crew crew;
    Pace pace;
    const ptrdiff_t *smaller; // from forecast_link_sizes
} Loop;

// Measures the pace's round of these cases, and adds it to the run and its folder.
bool unit_measure(Loop *loop, const GPtrArray *cases, GError **error);

#endif
