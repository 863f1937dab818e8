// Errors carry the exit status that they lead to. Library code returns them and cli/ prints them.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

enum {
    EXIT_CASE_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_REGRESSION = 3,
    EXIT_ENVIRONMENT = 4,
    EXIT_OUT_OF_TIME = 5,
    EXIT_SIGNAL_BASE = 128,
};

// Sets `error` and gives false, so that a function can `return FAIL(...)`.
#define FAIL(error, exit_status, ...) \
    (g_set_error(error, g_quark_from_static_string("gpuexp"), exit_status, __VA_ARGS__), false)

#endif
