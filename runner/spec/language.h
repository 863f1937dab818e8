// The languages of the user's own code.
#ifndef SPEC_LANGUAGE_H
#define SPEC_LANGUAGE_H

// A row has the language's name, a pattern for the endings of its sources, and its Runtime.
#define EACH_LANGUAGE(ROW)                                          \
    ROW(C, "\\.c$", native_runtime)                                 \
    ROW(CXX, "\\.(C|cc|cpp|cxx|c\\+\\+)$", native_runtime)          \
    ROW(CUDA, "\\.cu$", native_runtime)                             \
    ROW(FORTRAN, "(?i)\\.(f|for|f90|f95|f03|f08)$", native_runtime) \
    ROW(PYTHON, "\\.py$", python_runtime)

#define AS_ENUM(name, ...) LANGUAGE_##name,
typedef enum { EACH_LANGUAGE(AS_ENUM) LANGUAGE_COUNT } Language;
#undef AS_ENUM

enum { COMPILED_LANGUAGE_COUNT = LANGUAGE_PYTHON }; // those come first

int language_of(const char *path); // by its ending; -1 if it is none

#endif
