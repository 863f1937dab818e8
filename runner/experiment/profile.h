// gpuexp run --profile. Here alone the parent runs CUDA and a workload's code: Nsight Compute and
// compute-sanitizer lose track of a program whose child has used the GPU, or that calls exec.
#ifndef EXPERIMENT_PROFILE_H
#define EXPERIMENT_PROFILE_H

#include "experiment/experiment.h"

// Makes one call of the experiment's one case, in this process.
bool experiment_profile(Experiment *experiment, const Cpu *cpu, GError **error);

#endif
