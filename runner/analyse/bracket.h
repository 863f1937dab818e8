// Which sizes would narrow a crossing. Fed only numbers.
#ifndef ANALYSE_BRACKET_H
#define ANALYSE_BRACKET_H

#include "analyse/estimate.h"

#define NARROW_ENOUGH 1.1

enum { MAX_BRACKET_SIZES = 4 };

typedef struct {
    size_t
        count; // zero when the interval is narrow, or measured so densely that noise is its limit
    double sizes[MAX_BRACKET_SIZES]; // the nearest to the crossing first
    double slack;                    // the factor by which each may be rounded
} Bracket;

// `measured` are the curve's sizes, rising.
Bracket bracket_for(Interval crossing, const double *measured, size_t count);

// A whole number within `slack` of `size`, with few digits in `base`: code is often tuned for
// round sizes. Each `finer` allows another digit.
uint64_t bracket_round(double size, double slack, unsigned base, unsigned finer);

#endif
