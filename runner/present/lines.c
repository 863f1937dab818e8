#include "present/lines.h"

#include "base/text.h"

void lines_add(GArray *lines, LineKind kind, const char *label, const char *text)
{
    if (!text)
        return;
    Line line = {kind, text_one_line(label ? label : ""), text_one_line(text)};
    g_array_append_val(lines, line);
}

void lines_say(GArray *lines, LineKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    lines_add(lines, kind, NULL, text);
}

void lines_add_extra(GArray *lines, LineKind kind, const char *text)
{
    guint from = lines->len;
    lines_add(lines, kind, NULL, text);
    lines_mark_extra(lines, from);
}

void lines_mark_extra(GArray *lines, guint from)
{
    for (guint i = from; i < lines->len; i++)
        g_array_index(lines, Line, i).is_extra = true;
}

guint lines_columns_of(const char *text)
{
    return (guint)g_utf8_strlen(text, -1);
}

// The text begins at column `indent`, and its further rows a little deeper.
static void add_folded(GString *out, const char *text, guint indent, guint columns)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    guint used = indent;
    for (char **word = words; *word; word++) {
        if (word > words && used + 1 + lines_columns_of(*word) > columns) {
            g_string_append_printf(out, "\n%*s", (int)indent + 1, "");
            used = indent + 1;
        }
        g_string_append_printf(out, "%s%s", word > words ? " " : "", *word);
        used += (word > words) + lines_columns_of(*word);
    }
    g_string_append_c(out, '\n');
}

GString *lines_lay_out(const GArray *lines, guint columns)
{
    GString *out = g_string_new("");
    guint width = 0;
    for (guint i = 0; i < lines->len; i++)
        width = MAX(width, lines_columns_of(g_array_index(lines, Line, i).label));
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        guint indent = line->kind == LINE_WARNING ? 2 : 0;
        if (line->kind == LINE_FINDING || line->kind == LINE_DETAIL) {
            g_string_append_printf(out, "  %s%*s  ", line->label,
                                   (int)(width - lines_columns_of(line->label)), "");
            indent = width + 4;
        } else {
            g_string_append_printf(out, "%*s", (int)indent, "");
        }
        add_folded(out, line->text, indent, columns);
    }
    return out;
}

void lines_print(FILE *out, const GArray *lines)
{
    g_autoptr(GString) text = lines_lay_out(lines, G_MAXUINT);
    fputs(text->str, out);
}
