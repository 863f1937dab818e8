// An answer as lines, for the terminal and the reports to lay out each in its own way.
#ifndef PRESENT_LINES_H
#define PRESENT_LINES_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum {
    LINE_HEADING, // what the findings under it compare
    LINE_FINDING, // the only kind with a label: a mode, a series or a case
    LINE_DETAIL,  // evidence for the finding above it
    LINE_CONTEXT, // the machine, the method, the count of cases
    LINE_WARNING,
} LineKind;

typedef struct {
    LineKind kind;
    const char *label, *text; // with no control characters, but otherwise not escaped
    bool is_extra;            // nobody needs it to decide, so a terminal has it only on request
} Line;

// `lines` is a GArray of Line. A NULL text adds nothing.
void lines_add(GArray *lines, LineKind kind, const char *label, const char *text);
void lines_say(GArray *lines, LineKind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);                                              // no label
void lines_add_extra(GArray *lines, LineKind kind, const char *text); // no label
void lines_mark_extra(GArray *lines, guint from);                     // each from that place on

guint lines_columns_of(const char *text);
GString *lines_lay_out(const GArray *lines, guint columns); // folded at spaces
void lines_print(FILE *out, const GArray *lines);           // not folded

#endif
