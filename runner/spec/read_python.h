// Reading the keys that set a Python function apart from a compiled one.
#ifndef SPEC_READ_PYTHON_H
#define SPEC_READ_PYTHON_H

#include "spec/spec.h"

// For a variant or helper of any language, once its sources have been read.
void python_keys_read(const Spec *spec, const Node *item, OwnVariant *variant, Problems *problems);

#endif
