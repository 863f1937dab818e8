#include "present/warning.h"

#include <stdio.h>

#include "base/text.h"

void warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "gpuexp: %s\n", text_one_line(message));
}
