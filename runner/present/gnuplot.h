// Writing gnuplot scripts in which the user's text stays text, and running them.
#ifndef PRESENT_GNUPLOT_H
#define PRESENT_GNUPLOT_H

#include "base/error.h"

bool gnuplot_require(GError **error);

// A string literal that gnuplot neither expands nor runs.
const char *gnuplot_quote(const char *text);

// Writes NAME.gp and NAME.dat into the folder, and draws NAME.svg and NAME.png there.
// The script is `settings`, plots/style.gp, then `body`.
bool gnuplot_draw(const char *folder, const char *name, const char *settings, const char *body,
                  const char *data, GError **error);

#endif
