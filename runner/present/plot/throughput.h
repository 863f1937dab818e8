// What a throughput counts.
#ifndef PRESENT_PLOT_THROUGHPUT_H
#define PRESENT_PLOT_THROUGHPUT_H

#include "analyse/analysis.h"
#include "present/plot/scale.h"

// Operations where arithmetic is the nearer ceiling, or else bytes, or else items.
Unit throughput_unit(const Analysis *analysis);
double throughput_work(const Point *point, Unit unit); // of one call

#endif
