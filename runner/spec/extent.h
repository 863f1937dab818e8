// gpu.block and gpu.grid: axes whose values have up to three dimensions, each an expression.
#ifndef SPEC_EXTENT_H
#define SPEC_EXTENT_H

#include "spec/expr.h"
#include "spec/node.h"

typedef struct {
    const char *text; // in one spelling, for ids; NULL leaves the choice to the variant
    Origin origin;
    double numbers[3];
    Expr *formulas[3]; // NULL for a dimension that is a number
} Extent;

GArray *extents_new(void);
void extents_read(const Node *node, const char *what, const char *const *names, GArray *extents,
                  GPtrArray *expressions, Problems *problems);

// Gives false if a formula needs a value that is NaN in `values`.
bool extent_evaluate(const Extent *extent, const double *values, double *dimensions);

#endif
