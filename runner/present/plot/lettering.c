#include "present/plot/lettering.h"

#include <string.h>

#include "base/text.h"

#define LINE_SPACING 1.25

static const struct {
    const char *name;
    double size, breadth;
} faces[] = {{"normal", 1, 1},
             {"small", 0.85, 1},
             {"bold", 1, 1.14},
             {"small_bold", 0.85, 1.14},
             {"large", 1.15, 1.14}};

const char *font_name(Font font)
{
    return faces[font.face].name;
}

double font_line_pt(Font font)
{
    return LINE_SPACING * faces[font.face].size * font.base_pt;
}

static double character_pt(gunichar character, Font font)
{
    static const struct {
        const char *characters;
        double ems;
    } widths[] = {{"ijl'", 0.28}, {" .,:;/\\|IJ", 0.33}, {"frt()[]!-", 0.4}, {"cszkxvy", 0.57},
                  {"aeo", 0.62},  {"w=+<>^#×−&M", 0.85}, {"mW%@…", 1}};
    double ems = g_unichar_iswide(character) ? 1.05 : g_unichar_isupper(character) ? 0.72 : 0.64;
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
        if (g_utf8_strchr(widths[i].characters, -1, character))
            ems = widths[i].ems;
    return ems * faces[font.face].size * faces[font.face].breadth * font.base_pt;
}

double text_width_pt(const char *text, Font font)
{
    double width_pt = 0;
    for (; *text; text = g_utf8_next_char(text))
        width_pt += character_pt(g_utf8_get_char(text), font);
    return width_pt;
}

// The end of the longest start of the text that fits; at least one character.
static const char *end_of_fit(const char *text, Font font, double width_pt)
{
    const char *end = text;
    for (; *end; end = g_utf8_next_char(end)) {
        width_pt -= character_pt(g_utf8_get_char(end), font);
        if (width_pt < 0 && end > text)
            break;
    }
    return end;
}

const char *text_shortened(const char *text, Font font, double width_pt)
{
    if (text_width_pt(text, font) <= width_pt + 0.01)
        return text;
    double half_pt = (width_pt - text_width_pt("…", font)) / 2;
    g_autofree char *reversed = g_utf8_strreverse(text, -1);
    size_t tail_bytes = (size_t)(end_of_fit(reversed, font, half_pt) - reversed);
    return text_format("%.*s…%s", (int)(end_of_fit(text, font, half_pt) - text), text,
                       text + strlen(text) - tail_bytes);
}

GPtrArray *text_wrapped(const char *text, Font font, double width_pt)
{
    GPtrArray *lines = g_ptr_array_new();
    for (const char *start = text_one_line(text); *start; start += strspn(start, " ")) {
        const char *end = end_of_fit(start, font, width_pt);
        const char *space = *end ? g_strrstr_len(start, end - start + 1, " ") : NULL;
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
