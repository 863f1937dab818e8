#ifndef RUNTIME_NATIVE_FORTRAN_ORDER_H
#define RUNTIME_NATIVE_FORTRAN_ORDER_H

#include "spec/spec.h"

// The places of a variant's Fortran sources, as a GArray of guint in which each comes after those
// whose modules it uses.
GArray *fortran_order(const Spec *spec, const OwnVariant *variant);

#endif
