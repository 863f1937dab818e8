// Heat maps of each block and grid's time, over the best at its size.
#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "present/labels.h"
#include "present/plot/caption.h"
#include "present/plot/chart.h"
#include "present/plot/kinds.h"
#include "present/plot/launch_map.h"

#define CELL_EMS 3.1
#define WIDEST_LABEL 0.45 // of a panel

// One hue that darkens, so it reads the same in grey and to any eye.
static const struct {
    double below;
    const char *label, *colour, *ink;
} shades[] = {{1.02, "under 1.02×", "#FFFFFF", "ink"},    {1.1, "to 1.1×", "#DEEBF7", "ink"},
              {1.25, "to 1.25×", "#B5D4E9", "ink"},       {1.5, "to 1.5×", "#7DB8DA", "ink"},
              {2, "to 2×", "#3787C0", "'white'"},         {4, "to 4×", "#135FA7", "'white'"},
              {INFINITY, "over 4×", "#08306B", "'white'"}};

typedef struct {
    Sheet *sheet;
    GPtrArray *maps;
    double labels, times; // the widths left and right of a frame
    double pitch, row_height;
} Grid;

static double slowdown_of(const Cell *cell)
{
    return cell->result->time_s.value / cell->best->time_s.value;
}

static size_t shade_of(const Cell *cell)
{
    size_t shade = 0;
    while (slowdown_of(cell) >= shades[shade].below)
        shade++;
    return shade;
}

static double widest(const GPtrArray *labels, double em)
{
    double width = 0;
    for (guint i = 0; i < labels->len; i++)
        width = fmax(width, text_width_pt(labels->pdata[i], (Font){FACE_SMALL, em}));
    return width;
}

static void draw_key(Sheet *sheet)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(KeyEntry));
    for (size_t i = 0; i < G_N_ELEMENTS(shades); i++)
        g_array_append_vals(entries, &(KeyEntry){shades[i].label, {shades[i].colour}, "solid"}, 1);
    sheet_key(sheet, entries);
}

static double frame_width(const Grid *grid)
{
    return grid->pitch - grid->sheet->em - grid->labels - grid->times;
}

static bool labels_stand(const Grid *grid, const LaunchMap *map)
{
    return widest(map->columns, grid->sheet->em) + 2 > frame_width(grid) / map->columns->len;
}

static double column_labels_height(const Grid *grid, const LaunchMap *map)
{
    double em = grid->sheet->em;
    return 0.3 * em + (labels_stand(grid, map) ? fmin(widest(map->columns, em), 10 * em) : em);
}

static const Cell *cell_at(const LaunchMap *map, guint index)
{
    return &g_array_index(map->cells, Cell, index);
}

static bool has_one_best(const LaunchMap *map)
{
    for (guint i = 0; i < map->cells->len; i++)
        if (cell_at(map, i)->best != cell_at(map, 0)->best)
            return false;
    return true;
}

static const char *best_time(const Cell *cell)
{
    return text_keep(label_seconds(cell->best->time_s.value).text);
}

static const char *full_title(const LaunchMap *map)
{
    return has_one_best(map) ? text_format("%s; best %s", map->title, best_time(cell_at(map, 0)))
                             : map->title;
}

// Each row is over its own best, so only these times compare one row with another.
static bool shows_row_times(const LaunchMap *map)
{
    return !has_one_best(map) && map->across.kind != ALONG_SIZES;
}

static void draw_row_times(const Grid *grid, const LaunchMap *map, Box frame)
{
    g_autofree bool *is_drawn = g_new0(bool, map->rows->len);
    for (guint i = 0; i < map->cells->len; i++) {
        const Cell *cell = cell_at(map, i);
        if (!is_drawn[cell->row])
            sheet_text(grid->sheet, frame.left + frame.width + grid->times,
                       frame.top + (cell->row + 0.5) * grid->row_height, best_time(cell),
                       (Pen){FACE_SMALL, ALIGN_RIGHT, NULL});
        is_drawn[cell->row] = true;
    }
}

// A launch that `where` left out would otherwise look like a white cell, which is a quick one.
static void draw_absent_cells(const Grid *grid, const LaunchMap *map, Box frame)
{
    guint columns = map->columns->len;
    g_autofree bool *is_present = g_new0(bool, (size_t)columns * map->rows->len);
    for (guint i = 0; i < map->cells->len; i++)
        is_present[cell_at(map, i)->row * columns + cell_at(map, i)->column] = true;
    for (guint row = 0; row < map->rows->len; row++)
        for (guint column = 0; column < columns; column++)
            if (!is_present[row * columns + column])
                sheet_text(grid->sheet, frame.left + (column + 0.5) * frame.width / columns,
                           frame.top + (row + 0.5) * grid->row_height, "–",
                           (Pen){FACE_SMALL, ALIGN_CENTRE, "faint"});
}

static void draw_axes(const Grid *grid, const LaunchMap *map, Box frame)
{
    Sheet *sheet = grid->sheet;
    Font font = sheet_font(sheet, FACE_SMALL);
    double em = sheet->em;
    double bottom = frame.top + frame.height;
    double height = column_labels_height(grid, map);
    double width = frame.width / map->columns->len;
    bool stand = labels_stand(grid, map);
    guint stride = stand ? (guint)ceil(0.9 * em / width) : 1;
    for (guint i = 0; i < map->columns->len; i += stride)
        sheet_text(sheet, frame.left + (i + 0.5) * width, bottom + 0.15 * em + height / 2,
                   text_shortened(map->columns->pdata[i], font, stand ? height : width),
                   (Pen){FACE_SMALL, stand ? ALIGN_UPWARD : ALIGN_CENTRE, NULL});
    for (guint i = 0; i < map->rows->len; i++)
        sheet_text(sheet, frame.left - 0.4 * em, frame.top + (i + 0.5) * grid->row_height,
                   text_shortened(map->rows->pdata[i], font, grid->labels - 1.8 * em),
                   (Pen){FACE_SMALL, ALIGN_RIGHT, NULL});
    sheet_text(sheet, frame.left + frame.width / 2, bottom + height + 0.7 * em, map->across.name,
               (Pen){FACE_NORMAL, ALIGN_CENTRE, NULL});
    sheet_text(sheet, frame.left - grid->labels + 0.6 * em, frame.top + frame.height / 2,
               map->down.name, (Pen){FACE_NORMAL, ALIGN_UPWARD, NULL});
}

static void draw_cell(Sheet *sheet, const Cell *cell, Box box)
{
    const Result *result = cell->result;
    Pen pen = {result->rank == RANK_BEST ? FACE_SMALL_BOLD : FACE_SMALL, ALIGN_CENTRE, "faint"};
    const char *text = status_is_failure(result->status) ? "fails" : "–";
    if (result->status == STATUS_OK) {
        text = text_keep(label_rounded(slowdown_of(cell)).text);
        pen.colour = shades[shade_of(cell)].ink;
        sheet_row(sheet, "%u %u %.7g %.7g 0x%s %d # %s", cell->column, cell->row,
                  result->time_s.value, slowdown_of(cell), shades[shade_of(cell)].colour + 1,
                  result->rank, result->item.swept_label);
    } else if (text_width_pt(text, sheet_font(sheet, pen.face)) >= box.width) {
        text = "–";
    }
    if (text_width_pt(text, sheet_font(sheet, FACE_SMALL)) + 2 < box.width)
        sheet_text(sheet, box.left + box.width / 2, box.top + box.height / 2, text, pen);
}

static void draw_map(const Grid *grid, guint index, double top, double head)
{
    Sheet *sheet = grid->sheet;
    const LaunchMap *map = grid->maps->pdata[index];
    Box whole = {sheet->edge + grid->pitch * (index % sheet->columns), top, grid->pitch - sheet->em,
                 0};
    Box frame = {whole.left + grid->labels, top + head, frame_width(grid),
                 grid->row_height * map->rows->len};
    double width = frame.width / map->columns->len;
    sheet_paragraph(sheet, whole, full_title(map), (Pen){FACE_SMALL_BOLD, ALIGN_CENTRE, NULL});
    draw_axes(grid, map, frame);
    draw_absent_cells(grid, map, frame);
    if (shows_row_times(map))
        draw_row_times(grid, map, frame);
    const char *block =
        sheet_block(sheet, map->title,
                    "column, row, seconds, over the best, colour, rank (1 best, 2 tied, 3 slower)");
    for (guint i = 0; i < map->cells->len; i++) {
        const Cell *cell = &g_array_index(map->cells, Cell, i);
        draw_cell(sheet, cell,
                  (Box){frame.left + cell->column * width, frame.top + cell->row * grid->row_height,
                        width, grid->row_height});
    }
    sheet_command(sheet, "set xrange [-0.5:%u - 0.5]; set yrange [%u - 0.5:-0.5]",
                  map->columns->len, map->rows->len);
    g_autoptr(GPtrArray) clauses = g_ptr_array_new();
    g_ptr_array_add(
        clauses,
        (char *)text_format(
            "%s using 1:2:(0.5):(0.5):5 with boxxyerror fillcolor rgb variable fillstyle solid "
            "border rgb '#C8C8C8' linewidth 0.3",
            block));
    for (Rank rank = RANK_BEST; rank <= RANK_TIED; rank++)
        g_ptr_array_add(
            clauses,
            (char *)text_format(
                "%s using 1:($6 == %d ? $2 : NaN):(%.3f):(%.3f) with boxxyerror fillstyle empty "
                "linecolor rgb '#D55E00' %s",
                block, rank, 0.5 - 1.2 / width, 0.5 - 1.2 / grid->row_height,
                rank == RANK_BEST ? "linewidth 1.8" : "linewidth 0.8 dashtype 3"));
    sheet_plot(sheet, frame, clauses);
}

typedef struct {
    guint rows;
    double head, foot;
} Band; // the maps that stand side by side

static Band measure_band(const Grid *grid, guint first)
{
    const Sheet *sheet = grid->sheet;
    Band band = {0};
    for (guint i = first; i < MIN(first + sheet->columns, grid->maps->len); i++) {
        const LaunchMap *map = grid->maps->pdata[i];
        band.rows = MAX(band.rows, map->rows->len);
        band.head = fmax(band.head, sheet_paragraph_height(sheet, grid->pitch - sheet->em,
                                                           full_title(map), FACE_SMALL_BOLD) +
                                        0.3 * sheet->em);
        band.foot = fmax(band.foot, column_labels_height(grid, map) + 1.7 * sheet->em);
    }
    return band;
}

static void draw_maps(Grid *grid)
{
    Sheet *sheet = grid->sheet;
    double fixed = 0;
    guint rows = 0;
    for (guint first = 0; first < grid->maps->len; first += sheet->columns) {
        Band band = measure_band(grid, first);
        rows += band.rows;
        fixed += band.head + band.foot;
    }
    grid->row_height =
        sheet_share(sheet, fixed, rows, (rows < 10 ? 2.2 : 1.6) * sheet->em, 1.1 * sheet->em);
    sheet_command(sheet, "unset tics; unset grid; set border 15 back");
    double top = sheet->top;
    for (guint first = 0; first < grid->maps->len; first += sheet->columns) {
        Band band = measure_band(grid, first);
        for (guint i = first; i < MIN(first + sheet->columns, grid->maps->len); i++)
            draw_map(grid, i, top, band.head);
        top += band.head + band.rows * grid->row_height + band.foot;
    }
}

static const char *reading_note(const GPtrArray *maps, size_t left_out)
{
    bool all_show_times = true;
    bool has_params = false;
    bool is_cropped = false;
    bool has_gap = false;
    for (guint i = 0; i < maps->len; i++) {
        const LaunchMap *map = maps->pdata[i];
        all_show_times &= shows_row_times(map);
        has_params |= map->down.kind == ALONG_PARAMS;
        is_cropped |= map->is_cropped;
        has_gap |= map->cells->len < map->rows->len * map->columns->len;
        for (guint j = 0; j < map->cells->len; j++)
            has_gap |= g_array_index(map->cells, Cell, j).result->status != STATUS_OK;
    }
    const char *note = text_format(
        "Each cell is its time over the best %s. A thick frame marks the best, and a dotted one "
        "those that cannot be told from it",
        all_show_times ? "in its row, whose time is on the right"
        : has_params   ? "at its size and parameters"
                       : "at its size");
    note = text_add_word(note, ". ", has_gap ? "A dash has no time" : NULL);
    note = text_add_word(note, ". ", is_cropped ? "Only the cells near the best are drawn" : NULL);
    return left_out
               ? text_format("%s. No room for %zu more maps, which results.csv has", note, left_out)
               : note;
}

bool launch_plot(Sheet *sheet, const Subject *subject)
{
    size_t left_out = 0;
    g_autoptr(GPtrArray) maps = launch_maps(subject, MAX_PANELS / 2, &left_out);
    if (maps->len == 0)
        return false;
    double em = subject->style->font_pt;
    Grid grid = {sheet, maps};
    guint columns = 0;
    for (guint i = 0; i < maps->len; i++) {
        const LaunchMap *map = maps->pdata[i];
        grid.labels = fmax(grid.labels, widest(map->rows, em) + 1.8 * em);
        if (shows_row_times(map))
            grid.times = text_width_pt("0.00 ms", (Font){FACE_SMALL, em}) + 0.5 * em;
        columns = MAX(columns, map->columns->len);
    }
    sheet_open(sheet, subject, maps->len,
               fmax(16, fmin(grid.labels / em, 16) + grid.times / em + CELL_EMS * columns),
               caption_of(subject, reading_note(maps, left_out), 0));
    draw_key(sheet);
    grid.pitch = (sheet_inner_width(sheet) + em) / sheet->columns;
    grid.labels = fmin(grid.labels, WIDEST_LABEL * grid.pitch);
    draw_maps(&grid);
    return true;
}
