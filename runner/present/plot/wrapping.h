// gnuplot neither wraps nor shortens text. These do, counting characters as it does for margins.
#ifndef PRESENT_PLOT_WRAPPING_H
#define PRESENT_PLOT_WRAPPING_H

#include <glib.h>

// Of the small font, in which ticks, keys and captions are set; in units of plot.font_size.
#define CHARACTER_EMS (0.85 * 0.64)
#define LINE_EMS (0.85 * 1.2)
#define BOLD_BREADTH 1.14

int text_length(const char *text); // a wide character counts as two

// The text, or its start and end round an ellipsis.
const char *text_shortened(const char *text, double length);

// A GPtrArray of lines. Empty text has none, and a line end stays one.
GPtrArray *text_wrapped(const char *text, double length);

#endif
