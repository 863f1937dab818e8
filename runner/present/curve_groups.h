// A run's measured curves, by the values of its parameters.
#ifndef PRESENT_CURVE_GROUPS_H
#define PRESENT_CURVE_GROUPS_H

#include "analyse/analysis.h"

typedef struct {
    const char *label;
    GPtrArray *curves[GROUPING_COUNT];
} Group;

GPtrArray *curve_groups(const Analysis *analysis); // of Group; the caller frees it

#endif
