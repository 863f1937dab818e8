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

void error_set(GError **error, int exit_status, bool has_lines, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

// Sets `error` and gives false, so that a function can `return FAIL(...)`.
// The message is safe for a terminal: its control characters become spaces.
#define FAIL(error, exit_status, ...) (error_set(error, exit_status, false, __VA_ARGS__), false)

// The same, but line ends stay, so a path or a name in it goes through text_one_line.
#define FAIL_LINES(error, exit_status, ...) \
    (error_set(error, exit_status, true, __VA_ARGS__), false)

// For an exit status whose cause has been printed already. Gives true if it is zero, and otherwise
// sets an error with no message.
bool end_with(GError **error, int exit_status);

#endif
