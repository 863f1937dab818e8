// A GPU variant's cases at the current point: one for each block, grid and mode.
#ifndef PLAN_LAUNCH_H
#define PLAN_LAUNCH_H

#include "plan/planner.h"

double launch_count(const Spec *spec, const VariantChoice *variant); // blocks times grids
bool launch_plan_variant(Planner *planner, const VariantChoice *variant);

#endif
