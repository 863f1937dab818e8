// How much room text takes. gnuplot cannot say, so this goes by DejaVu Sans, the widest of the
// fonts that it is likely to get.
#ifndef PRESENT_PLOT_LETTERING_H
#define PRESENT_PLOT_LETTERING_H

#include <glib.h>

typedef enum { FACE_NORMAL, FACE_SMALL, FACE_BOLD, FACE_SMALL_BOLD, FACE_LARGE } Face;

typedef struct {
    Face face;
    double base_pt; // the size of FACE_NORMAL
} Font;

const char *font_name(Font font); // as plots/style.gp has it
double font_line_pt(Font font);
double text_width_pt(const char *text, Font font);

// The text, or its start and end round an ellipsis.
const char *text_shortened(const char *text, Font font, double width_pt);

// A GPtrArray of lines. Empty text has none.
GPtrArray *text_wrapped(const char *text, Font font, double width_pt);

#endif
