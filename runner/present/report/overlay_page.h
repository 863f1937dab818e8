// What the report of several runs says.
#ifndef PRESENT_REPORT_OVERLAY_PAGE_H
#define PRESENT_REPORT_OVERLAY_PAGE_H

#include "present/lines.h"
#include "present/report/page.h"

// A GArray of Line: for each series, each run's verdict under the run's label.
GArray *overlay_lines(const Subject *subject);

// `pictures` is a GArray of Picture, or NULL. `specs` has each run's text, or NULL.
Page overlay_page(const Subject *subject, const GArray *pictures, char *const *specs);

#endif
