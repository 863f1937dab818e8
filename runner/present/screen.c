#include "present/screen.h"

#include "present/lines.h"
#include "present/times_table.h"

// One of the screen's 24 lines is for saying where the run was written.
enum { ROWS = 23, COLUMNS = 100 };

static guint rows_of(const GArray *lines, guint columns)
{
    g_autoptr(GString) text = lines_lay_out(lines, columns);
    guint rows = 0;
    for (const char *each = text->str; *each; each++)
        rows += *each == '\n';
    return rows;
}

void screen_print_answer(const Analysis *analysis, const GArray *answer, bool is_verbose)
{
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(Line));
    g_autoptr(GArray) table = g_array_new(FALSE, FALSE, sizeof(Line));
    guint findings_end = 0;
    for (guint i = 0; i < answer->len; i++) {
        const Line *line = &g_array_index(answer, Line, i);
        if (is_verbose || !line->is_extra)
            g_array_append_val(shown, *line);
        findings_end = line->kind < LINE_CONTEXT ? shown->len : findings_end;
    }
    // An answer that cannot fit anyway may as well have the whole table.
    guint rows = rows_of(shown, COLUMNS);
    times_table_add(table, analysis, is_verbose || rows >= ROWS ? G_MAXUINT : ROWS - rows, COLUMNS);
    g_array_insert_vals(shown, findings_end, table->data, table->len);
    g_autoptr(GString) text = lines_lay_out(shown, is_verbose ? G_MAXUINT : COLUMNS);
    fputs(text->str, stdout);
}
