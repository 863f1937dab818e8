// A variant's `build`: the user's own command, which brings its library up to date.
#ifndef RUNTIME_NATIVE_REFRESH_H
#define RUNTIME_NATIVE_REFRESH_H

#include "runtime/native/builds.h"

// Runs each distinct command once, in the spec's folder. What it prints is shown only if it fails.
bool native_refresh(const Native *native, GError **error);

#endif
