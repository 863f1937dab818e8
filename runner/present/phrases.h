// The words for a verdict, and for the evidence behind it. Each gives NULL if it has none.
#ifndef PRESENT_PHRASES_H
#define PRESENT_PHRASES_H

#include "analyse/analysis.h"
#include "analyse/axes.h"

// "GPU wins from 25.1k (24.0k to 27.2k)"; or, unless `by_side`, "faster from ..."
const char *phrase_verdict(const Curve *curve, bool by_side);
const char *phrase_verdict_along(const Curve *curve, const Axis *axis, bool by_side); // of a map
const char *phrase_mode(Mode mode); // whose case it is: "data starts in ordinary memory"
const char *phrase_outcome(bool wins, bool by_side); // "GPU wins", "slower"

// "launch is 62% of its time at 16Ki, and upload 98% at 1Gi"
const char *phrase_cause(const Analysis *analysis, const Curve *curve);

// "context 310 ms, load 12.0 ms, ...": a first call's parts, the largest first.
const char *phrase_parts(const Result *result);

// "at 1Gi it pays if each upload is used 3 times"
const char *phrase_break_even(const Result *result);

#endif
