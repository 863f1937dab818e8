// A value in a spec that may be an expression, and the names that expressions can use.
#ifndef SPEC_FORMULA_H
#define SPEC_FORMULA_H

#include "record/binding.h"
#include "record/case.h"
#include "spec/expr.h"
#include "spec/node.h"

// The places of the values that expressions can name.
enum {
    NAME_SIZE,
    NAME_BLOCK,
    NAME_GRID = NAME_BLOCK + 4, // each is a product, then x, y and z
    NAME_THREADS = NAME_GRID + 4,
    NAME_FIRST_PARAM,
    NAME_FIRST_ARG = NAME_FIRST_PARAM + MAX_PARAMS, // a scalar, or len() of a file
    MAX_NAMES = NAME_FIRST_ARG + MAX_ARGS,
};

typedef struct {
    const char *text; // NULL where the spec gives none
    const char *what;
    Origin origin;
    Expr *expr;    // the spec owns it; NULL for a whole number that only `bits` holds exactly
    uint64_t bits; // its magnitude
} Formula;

bool formula_uses(const Formula *formula, size_t first_name, size_t count);

// NaN if it is absent.
double formula_number(const Formula *formula, const double *values);

// These report a value that is not what they need, and give zero for it.
uint64_t formula_count(const Formula *formula, const double *values, Problems *problems);
gx_value formula_value(const Formula *formula, uint32_t type, const double *values,
                       Problems *problems);

#endif
