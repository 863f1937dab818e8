// One row for each case, as results.csv has it.
#ifndef ANALYSE_RESULTS_H
#define ANALYSE_RESULTS_H

#include "analyse/breakdown.h"
#include "analyse/estimate.h"
#include "analyse/share.h"
#include "record/run.h"

// Among the blocks and grids of one variant, at one point and in one mode.
typedef enum { RANK_NONE, RANK_BEST, RANK_TIED, RANK_SLOWER } LaunchRank;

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
    double break_even_calls;  // on one upload, for the GPU to beat a CPU baseline
    bool break_even_is_clear; // since its resident calls clearly win
    Breakdown breakdown;
    Share share;
    LaunchRank launch_rank;
} Result;

extern const Field result_fields[];

// A GArray of Result, in the order of the cases. `series` are the curves BY_SERIES.
GArray *results_compute(const Run *run, const GPtrArray *series);

#endif
