#include "base/error.h"

#include "base/text.h"

void error_set(GError **error, int exit_status, bool has_lines, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error_literal(error, g_quark_from_static_string("gpuexp"), exit_status,
                        has_lines ? text_lines(message) : text_one_line(message));
}

bool end_with(GError **error, int exit_status)
{
    return exit_status == 0 || FAIL(error, exit_status, "%s", "");
}
