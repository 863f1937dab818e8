#include "present/plot/wrapping.h"

#include <string.h>

#include "base/text.h"

int text_length(const char *text)
{
    int length = 0;
    for (; *text; text = g_utf8_next_char(text))
        length += 1 + g_unichar_iswide(g_utf8_get_char(text));
    return length;
}

// The end of the longest start of the text that fits; at least one character.
static const char *end_of_fit(const char *text, double length)
{
    const char *end = text;
    for (; *end && *end != '\n'; end = g_utf8_next_char(end)) {
        length -= 1 + g_unichar_iswide(g_utf8_get_char(end));
        if (length < 0 && end > text)
            break;
    }
    return end;
}

const char *text_shortened(const char *text, double length)
{
    if (text_length(text) <= MAX(length, 3))
        return text;
    g_autofree char *reversed = g_utf8_strreverse(text, -1);
    size_t tail_bytes = (size_t)(end_of_fit(reversed, (length - 1) / 2) - reversed);
    return text_format("%.*s…%s", (int)(end_of_fit(text, (length - 1) / 2) - text), text,
                       text + strlen(text) - tail_bytes);
}

GPtrArray *text_wrapped(const char *text, double length)
{
    GPtrArray *lines = g_ptr_array_new();
    for (const char *start = text_lines(text + strspn(text, "\n")); *start;
         start += strspn(start, " \n")) {
        const char *end = end_of_fit(start, length);
        const char *space =
            *end && *end != '\n' ? g_strrstr_len(start, end - start + 1, " ") : NULL;
        // A number stays with its unit.
        if (space && space > start && g_ascii_isdigit(space[-1]) &&
            memchr(start, ' ', (size_t)(space - start)))
            space = g_strrstr_len(start, space - start, " ");
        end = space && space > start ? space : end;
        g_ptr_array_add(lines, (char *)text_format("%.*s", (int)(end - start), start));
        start = end;
    }
    return lines;
}
