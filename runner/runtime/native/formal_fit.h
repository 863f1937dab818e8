// Whether one parameter of a function can take one argument of a spec.
#ifndef RUNTIME_NATIVE_FORMAL_FIT_H
#define RUNTIME_NATIVE_FORMAL_FIT_H

#include "runtime/native/builds.h"

// Gives NULL, and sets how the argument is passed; or else what follows "but" in a message.
const char *formal_fit(const Formal *formal, Parameter *parameter);

// Whether it is one number of the type, in any of its spellings.
bool formal_is_one(const Formal *formal, uint32_t type);

#endif
