// One visit to one case, in a worker: set up, check, warm up, sample, check again.
#ifndef MEASURE_VISIT_H
#define MEASURE_VISIT_H

#include "measure/measurer.h"

// `samples_s` is an empty GArray of double, which receives each sample.
Visit visit_case(Measurer *measurer, const Task *task, GArray *samples_s);

// No measuring: it leaves the reference's outputs on the shelf.
Visit visit_for_reference(Measurer *measurer, const Task *task, GArray *samples_s);

// One checked call, inside an NVTX range of this name.
#define PROFILE_RANGE "gpuexp"
Visit visit_for_profiler(Measurer *measurer, const Task *task, GArray *samples_s);

#endif
