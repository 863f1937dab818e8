// A batch is one round of some cases, in fresh processes. This chooses them, and their order.
#ifndef SWEEP_BATCH_H
#define SWEEP_BATCH_H

#include "sweep/proposal.h"

typedef struct {
    uint32_t number;
    // Each unit is a GPtrArray of the Case that are measured and stored together: a point's first
    // calls, or its other cases. First calls come last.
    GPtrArray *units;
} Batch;

// It leaves out the cases that have a round of that number already, so it may be empty.
Batch batch_choose(const Proposal *proposal, uint32_t number);
void batch_clear(Batch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)

#endif
