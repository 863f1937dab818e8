// Which lines to keep, where an answer or a plot has no room for all.
#ifndef PRESENT_FASTEST_H
#define PRESENT_FASTEST_H

#include "analyse/curves.h"

// One measured point of a line. A line's points come by rising x.
typedef struct {
    size_t line;
    double x;
    const Case *item;
    const CurvePoint *point;
} LinePoint;

// Gives a mark for each of `lines`, for the caller to free. Lines compete within their side and
// mode: the baseline and the winner at the last x come first, then any other x's winner, and then
// the rest by their last time. A line with no point is not kept.
bool *fastest_lines(const GArray *points, size_t lines, size_t room);

#endif
