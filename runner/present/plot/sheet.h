// One figure's page, filled from the top: its title, its key, panels, and its caption. The key has
// room of its own, so it covers no data. Lengths are in points, from the top left corner.
//
// Call sheet_open, sheet_key, sheet_share for the panels' height, then draw each panel, ending with
// sheet_plot, and then sheet_script.
#ifndef PRESENT_PLOT_SHEET_H
#define PRESENT_PLOT_SHEET_H

#include "present/plot/lettering.h"
#include "present/plot/subject.h"

typedef struct {
    double left, top, width, height;
} Box;

typedef struct {
    const PlotStyle *style;
    double em;          // the font's size
    double edge;        // the blank border
    double width;       // with the border
    double height;      // known after sheet_share
    double top;         // of what is still free
    guint columns;      // of panels
    GPtrArray *caption; // its lines
    GString *commands, *data;
    guint blocks; // in the data
} Sheet;

// The panels go side by side where each can have `least_panel_ems`.
void sheet_open(Sheet *sheet, const Subject *subject, guint panels, double least_panel_ems,
                const char *caption);
void sheet_clear(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

static inline Font sheet_font(const Sheet *sheet, Face face)
{
    return (Font){face, sheet->em};
}

static inline double sheet_inner_width(const Sheet *sheet)
{
    return sheet->width - 2 * sheet->edge;
}

typedef struct {
    const char *label;
    Look look;        // a line with its marker; or, with a fill, a swatch of its colour
    const char *fill; // a gnuplot fill style
} KeyEntry;

void sheet_key(Sheet *sheet, const GArray *entries);

// The height of each of `count` rows, beside `fixed` points of other things: what the user's
// height leaves, or else `usual`. Rather than go under `least`, the sheet grows.
double sheet_share(Sheet *sheet, double fixed, guint count, double usual, double least);

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT, ALIGN_UPWARD } Align;

typedef struct {
    Face face;
    Align align;
    const char *colour; // a gnuplot expression; NULL is ink
} Pen;

void sheet_command(Sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sheet_text(Sheet *sheet, double x, double middle, const char *text, Pen pen);
void sheet_marker(Sheet *sheet, double x, double y, Look look);
// Wraps the text into the box, from its top, and gives the height that it took.
double sheet_paragraph(Sheet *sheet, Box box, const char *text, Pen pen);
double sheet_paragraph_height(const Sheet *sheet, double width, const char *text, Face face);

// Starts a block of the data file, and gives the words with which `plot` reads it.
const char *sheet_block(Sheet *sheet, const char *about, const char *columns);
void sheet_row(Sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Draws the clauses, a GPtrArray of text, in the frame, with all that was set since the last panel.
void sheet_plot(Sheet *sheet, Box frame, const GPtrArray *clauses);

char *sheet_script(Sheet *sheet, const char *name); // the caller frees it

// "svg png"
const char *format_words(unsigned formats);

#endif
