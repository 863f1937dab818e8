// Which of the user's functions gives the right outputs, and with which knobs.
#ifndef RUNTIME_REFERENCE_CHOICE_H
#define RUNTIME_REFERENCE_CHOICE_H

#include "runtime/code.h"

const OwnVariant *giver_of_outputs(const Code *code);
const OwnVariant *reference_of(const Code *code); // that one; or NULL, if the workload needs none
const Point *reference_point(const Code *code, const Run *run, size_t index);

#endif
