// The pictures that a folder has, so that its pages can be written without drawing again.
#ifndef PRESENT_REPORT_PICTURES_H
#define PRESENT_REPORT_PICTURES_H

#include "present/plot/plots.h"

// `pictures` is what plots_draw gave for those formats; or NULL, if any plots may be out of date.
bool pictures_store(const char *folder, const GArray *pictures, unsigned formats, GError **error);
GArray *pictures_read(const char *folder); // NULL if the folder does not have them all

// Those of a comparison's trends that the folder has as SVG.
GArray *pictures_read_trends(const char *folder);

#endif
