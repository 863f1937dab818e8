// Writing gnuplot scripts in which the user's text stays text, and running them.
#ifndef PRESENT_GNUPLOT_H
#define PRESENT_GNUPLOT_H

#include "base/tool.h"

bool gnuplot_require(GError **error);

// A string literal that gnuplot neither expands nor runs.
const char *gnuplot_quote(const char *text);

typedef Tool Gnuplot;

// Runs `setting`, then the script, in the folder. Several may run at once; finish each that starts.
bool gnuplot_start(Gnuplot *gnuplot, const char *folder, const char *script, const char *setting,
                   GError **error);
bool gnuplot_finish(Gnuplot *gnuplot, GError **error);

#endif
