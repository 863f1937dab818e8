// The keys whose meaning depends on the workload.
#ifndef SPEC_BIND_H
#define SPEC_BIND_H

#include "spec/spec.h"

bool size_is_formula(const Spec *spec, const Node *item);
ReadKey bind_workload, bind_sizes, bind_cpu_variants, bind_gpu_variants, bind_block, bind_grid,
    bind_where, bind_baseline;

#endif
