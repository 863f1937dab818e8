// Two runs that share cores or a GPU would spoil each other's times, so they take turns.
#ifndef EXPERIMENT_TURN_H
#define EXPERIMENT_TURN_H

#include "base/error.h"

// Waits until no other run has these cores, or the GPUs in a GArray of int.
bool take_turn(const GArray *gpu_ordinals, double stop_at_s, GError **error);

#endif
