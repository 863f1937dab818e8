// The project's own words, explained for a reader who has only the page.
#ifndef PRESENT_REPORT_TERMS_H
#define PRESENT_REPORT_TERMS_H

#include "present/report/page.h"

// Ends each passage of a finished page with the meanings of the terms that it is the first to use.
void terms_explain(Page *page);

#endif
