// The cases of a sweep of settings, as tables of cells.
#ifndef PRESENT_PLOT_LAUNCH_MAP_H
#define PRESENT_PLOT_LAUNCH_MAP_H

#include "present/plot/subject.h"

typedef struct {
    const Result *result;
    const Result *best; // of those that it was ranked against; NULL if none was
    guint column, row;
} Cell;

// What runs along one side of a map.
typedef struct {
    enum { ALONG_SETTINGS, ALONG_SIZES, ALONG_PARAMS } kind;
    uint32_t settings; // a bit for each Setting
    const char *name;
} MapAxis;

// The first setting across and the others down, at one size. Where only one is swept, the sizes
// take the other place; or, at one size, the parameters' values take the rows.
typedef struct {
    const char *title;
    MapAxis across, down;      // what the columns and the rows are
    GPtrArray *columns, *rows; // their labels
    GArray *cells;

    bool is_cropped; // to the part round its best cell
} LaunchMap;

// A GPtrArray of at most `room` LaunchMap. Counts the others in `left_out`.
GPtrArray *launch_maps(const Subject *subject, guint room, size_t *left_out);

#endif
