// One row for each case, as results.csv has it.
#ifndef ANALYSE_RESULTS_H
#define ANALYSE_RESULTS_H

#include "analyse/estimate.h"
#include "record/run.h"

typedef struct {
    Case item;
    const char *machine, *workload;
    Status status;
    const char *reason, *flags;
    uint32_t rounds;
    uint64_t samples;
    Interval time_s, speedup;
    double device_time_s, items_per_s, bytes_per_s, flops_per_s;
    const char *baseline;
    double break_even_calls; // on one upload, for the GPU to beat a CPU baseline
} Result;

extern const Field result_fields[];

// A GArray of Result, in the order of the cases.
GArray *results_compute(const Run *run);

#endif
