// The commands that compile a build's object files.
#ifndef RUNTIME_NATIVE_OBJECTS_H
#define RUNTIME_NATIVE_OBJECTS_H

#include "runtime/native/builds.h"

// The user's code, from which the signatures are then read. For Fortran, the commands that end with
// DUMP_OPTION print them. For other languages they are in objects_described's file.
bool objects_of_sources(const Native *native, Build *build, GError **error);
const char *objects_described(const Native *native, const Build *build);

// Generated code, which is built without the variant's flags unless it must read its modules.
bool objects_of_text(const Native *native, Build *build, Language language, const char *text,
                     const char *part, GError **error);

#endif
