// The words for cases and speedups that the answer and the plots share.
#ifndef PRESENT_LABELS_H
#define PRESENT_LABELS_H

#include "analyse/curves.h"

// "cpu/tuned, 16 threads", "gpu/cub, pinned"
const char *label_series(const Case *item);

// With the block and grid, where the spec set them: "gpu/tuned, pinned, block 256, grid 8"
const char *label_case(const Case *item);

// "histogram, bins = 4"
const char *label_group(const Run *run, const Point *point);

// The parameters that have one value throughout the run: "type = u8". Empty if there are none.
const char *label_fixed_params(const Run *run);

const char *label_speedup(const Estimate *speedup); // "3.10× (2.95 to 3.26)"

// "warm cache; 95% intervals over 5 rounds", by the rounds that were really taken.
const char *label_method(const Run *run);

// Whether the run sets GPU cases against the best CPU case.
bool compares_sides(const Run *run, const GPtrArray *curves);

// A curve says nothing if it has no speedup, or is its own baseline throughout.
bool curve_compares(const Curve *curve);

#endif
