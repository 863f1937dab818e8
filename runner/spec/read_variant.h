// Reading a variant that the spec gives as source code, or as a library.
#ifndef SPEC_READ_VARIANT_H
#define SPEC_READ_VARIANT_H

#include "spec/spec.h"

bool own_variant_is(const Node *item);

// The spec owns what these give.
OwnVariant *helper_read(Spec *spec, Purpose purpose, Node *item, Problems *problems);
OwnVariant *own_variant_read(Spec *spec, uint32_t device, Node *item, Problems *problems);

#endif
