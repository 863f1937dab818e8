// Reading what a function of the user's is passed: its `args`, or else the workload's.
#ifndef SPEC_READ_PASSED_H
#define SPEC_READ_PASSED_H

#include "spec/spec.h"

void passed_read_all(Spec *spec, const Node *item, OwnVariant *variant, Problems *problems);

#endif
