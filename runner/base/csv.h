// Records as RFC 4180 rows, with columns found by name.
#ifndef BASE_CSV_H
#define BASE_CSV_H

#include "base/error.h"
#include "base/fields.h"

void csv_append_header(GString *out, const Field *fields);
void csv_append_row(GString *out, const Field *fields, const void *record);

// Gives NULL, or what is wrong with the row.
typedef const char *CsvVisit(const void *record, void *context);

// Visits each row as a record. A last row that was cut off is dropped, and sets `cut_short`.
bool csv_read(const char *path, const Field *fields, size_t record_bytes, CsvVisit *visit,
              void *context, bool *cut_short, GError **error);

// A GArray of all the records. With no `cut_short`, half a row is an error.
GArray *csv_read_all(const char *path, const Field *fields, size_t record_bytes, bool *cut_short,
                     GError **error);

#endif
