// What the answer says of how a spec's own workload is checked. Each is NULL if there is nothing.
#ifndef SPEC_NOTES_H
#define SPEC_NOTES_H

#include "spec/spec.h"

// What the default fill leaves unchecked, and any input that is uploaded for nothing.
const char *spec_inputs_note(const Spec *spec);

// What judged the outputs in place of the first variant, and which nothing judged.
const char *spec_check_note(const Spec *spec);

#endif
