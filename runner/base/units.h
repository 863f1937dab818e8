// Numbers and durations as people write and read them, in any locale.
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_WHOLE_NUMBER 9007199254740992.0 // 2^53: a double holds every whole number up to it

// These give NULL, or what is wrong with the text.
const char *parse_number(const char *text, double *value); // 4096, 1e9, 1_000, 64Ki, 2^20, 1<<20
const char *parse_duration(const char *text, double *seconds);

bool parse_percentage(const char *text, double *fraction); // which needs its sign

// Reads an unsigned number, with no `^`, from the start of `text`, and sets the bytes it took.
const char *scan_number(const char *text, double *value, size_t *length);

typedef struct {
    char text[48];
} Label;

Label label_exact(double value);     // 0.25, 1048576
Label label_count(uint64_t count);   // 1Mi, 1G, 56670: exact, and valid in a spec
Label label_about(double count);     // 25.1k, 730: three figures
Label label_rounded(double value);   // three figures
Label label_seconds(double seconds); // 12.5 µs
Label label_joules(double joules);   // 1.17 mJ
Label label_bytes(double bytes);     // 1.50 GiB

#endif
