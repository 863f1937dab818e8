// The signature of a C, C++ or CUDA function, from the debugging information of an object file.
// So the user's own compiler says what the types are, after every macro, typedef and template.
#ifndef RUNTIME_NATIVE_DEBUG_INFO_H
#define RUNTIME_NATIVE_DEBUG_INFO_H

#include "runtime/native/signature.h"

// `variable` is a global that points to such a function.
void debug_info_read(const char *object_path, const char *variable, Signature *signature);

#endif
