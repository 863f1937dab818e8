// What the user should know at once, beside the answer.
#ifndef PRESENT_WARNING_H
#define PRESENT_WARNING_H

#include <glib.h>

// One line on standard error, safe for a terminal.
void warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
