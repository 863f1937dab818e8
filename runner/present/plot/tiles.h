// The panels' places on a sheet, row by row. gnuplot puts each frame, with its ticks, in its tile.
//
// Add a Tile for each panel, call tiles_arrange, and end each panel with tiles_plot.
#ifndef PRESENT_PLOT_TILES_H
#define PRESENT_PLOT_TILES_H

#include "present/plot/chart.h"
#include "present/plot/sheet.h"

#define TICKS_EMS 1.6 // the room under a frame for its ticks

typedef struct {
    const char *title, *x_label; // either may be NULL
    double rows;                 // the frame's height
    double above, below;         // the room that its own key and its ticks need, in points
    double top, frame_top;       // set by tiles_arrange
} Tile;

typedef struct {
    Sheet *sheet;
    const char *y_label;            // which all share; or NULL
    bool has_own_y_labels;          // set with gnuplot's ylabel
    int left, right;                // the longest tick labels beside any frame, in characters
    double row_height, label_width; // set by tiles_arrange
    guint count;
    Tile each[MAX_BARS];
} Tiles;

void tiles_limit_left(Tiles *tiles, double share); // of a panel's width; longer labels are cut

// Draws the key, and settles the sheet's height. The heights are those of a row, in ems.
void tiles_arrange(Tiles *tiles, double usual_ems, double least_ems);

double tiles_frame_width(const Tiles *tiles); // to within a character or two

const char *tiles_tick(const char *label, guint place); // for the list of `set xtics`

// Names the rows of a frame, from 0 at the top, with a GPtrArray of text: on its left if `axis` is
// "y", and on its right if it is "y2".
void tiles_name_rows(const Tiles *tiles, const char *axis, const GPtrArray *names);

void tiles_plot(const Tiles *tiles, guint index);

#endif
