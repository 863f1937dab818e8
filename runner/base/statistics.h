#ifndef BASE_STATISTICS_H
#define BASE_STATISTICS_H

#include <stddef.h>

int compare_doubles(const void *a, const void *b); // for sorting

// NaN for no values.
double median_of(const double *values, size_t count);

// The mean of the middle half. Unlike a median it does not jump between two equally common values.
double midmean_of(const double *values, size_t count);

// The t for which Student's distribution puts `confidence` between -t and t.
double student_t(double confidence, unsigned degrees);

#endif
