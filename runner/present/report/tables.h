// A run's tables, as a page shows them: rounded, and bounded in rows.
#ifndef PRESENT_REPORT_TABLES_H
#define PRESENT_REPORT_TABLES_H

#include "present/report/page.h"

enum { MAX_TABLE_ROWS = 400 };

// Each adds a section, unless it would have no row. `crossovers` is a GArray of Crossover.
void tables_add_crossovers(Page *page, const Run *run, const GArray *crossovers);
void tables_add_kernels(Page *page, const Analysis *analysis); // of the timeline's call
void tables_add_settings(Page *page, const Analysis *analysis);
void tables_add_results(Page *page, const Analysis *analysis);

// Says so, if a table with `rows` to show was cut at MAX_TABLE_ROWS.
void tables_note_cut(Page *page, size_t rows, const char *file);

#endif
