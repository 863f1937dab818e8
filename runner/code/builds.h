// The distinct modules that an experiment's cases need.
#ifndef CODE_BUILDS_H
#define CODE_BUILDS_H

#include "code/code.h"

// The build for a variant at a point; a new one only before compiling. `buffers` is the point's
// GArray of BoundBuffer. NULL if there is none.
Build *builds_provide(Code *code, const OwnVariant *variant, const Point *point,
                      const double *values, const GArray *buffers, Problems *problems);
void build_free(Build *build);

const char *parameter_c_type(const Parameter *parameter); // "const float *", "int64_t"

// "void saxpy(int64_t n, float a, const float *x, float *y)"
const char *build_signature(const Build *build, const char *function);

#endif
