// The sizes at which to use the GPU, for the least expected loss. Fed only numbers.
//
// A choice's loss is its time over the better side's, less 1. It is averaged over what the speedup
// may be, and over the measured sizes, evenly in their logarithm.
#ifndef ANALYSE_RULE_H
#define ANALYSE_RULE_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double size;
    double mean, deviation; // of the logarithm of the GPU's speedup
    double gpu_s, work;     // the GPU's time, and any measure of a call's work
} Evidence;

typedef struct {
    bool starts_on_gpu;
    GArray *switches; // of double, rising: the first whole size on the other side
    double least_size, most_size;
    double mean_loss, worst_loss; // expected; the second at the size where it is greatest
} Rule;

// `runs` has, for each run, a GArray of Evidence by rising size, with at least one.
Rule rule_choose(const GPtrArray *runs);
void rule_clear(Rule *rule);

#endif
