// The order in which a round takes its cases.
#ifndef SWEEP_ORDER_H
#define SWEEP_ORDER_H

#include "record/run.h"

// Whether the case can still be measured, and lacks this round.
bool order_wants(const Run *run, size_t index, uint32_t round);

// A GPtrArray of units, each a GPtrArray of the Case that are measured and stored together: a
// point's first calls, or its other cases. First calls come last.
GPtrArray *order_units(const Run *run, uint64_t seed, uint32_t round);

#endif
