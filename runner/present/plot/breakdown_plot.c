// Where the GPU's time goes: a row of stacked shares for each size, with the whole time beside it.
#include <math.h>

#include "base/text.h"
#include "present/labels.h"
#include "present/plot/caption.h"
#include "present/plot/chart.h"
#include "present/plot/kinds.h"

#define LEAST_PANEL_EMS 17
#define WIDEST_LABEL 0.55 // of a panel

enum { LEAST_ROWS = 4, MAX_ROWS = 16, ROWS_ON_PAGE = 42 };

// Each differs from its neighbours in lightness, and a first call's own parts are hatched.
static const struct {
    const char *colour, *fill, *ink;
} fills[PART_COUNT] = {
    [PART_LOAD] = {"#AA4499", "pattern 4", NULL},
    [PART_CONTEXT] = {"#FFFFFF", "solid", "ink"},
    [PART_ALLOCATION] = {"#009E73", "pattern 2", NULL},
    [PART_HANDLES] = {"#000000", "pattern 5", NULL},
    [PART_UPLOAD] = {"#56B4E9", "solid", "ink"},
    [PART_LAUNCH] = {"#F0E442", "solid", "ink"},
    [PART_KERNEL] = {"#003F6B", "solid", "'white'"},
    [PART_DOWNLOAD] = {"#D55E00", "solid", "'white'"},
};

typedef struct {
    const char *label;
    const Result *result;
} Row;

typedef struct {
    Sheet *sheet;
    const Chart *chart;
    GPtrArray *stacks; // for each panel, a GArray of Row
    bool is_thinned;
    bool has_more_inside;  // a call does more than launch a kernel
    double labels, totals; // the widths beside a frame
    double pitch, row_height;
} Grid;

// For one panel, so that a column of them still fits on a page.
static guint most_rows(const Chart *chart)
{
    const PlotStyle *style = chart->subject->style;
    double columns = fmax(1, floor(fmin(3, style->width_pt / style->font_pt / LEAST_PANEL_EMS)));
    guint rows = ROWS_ON_PAGE / (guint)ceil(chart->panels->len / columns);
    return CLAMP(rows, LEAST_ROWS, MAX_ROWS);
}

static GArray *rows_of(Grid *grid, const Panel *panel)
{
    const Subject *subject = grid->chart->subject;
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint i = 0; i < panel->strands->len; i++) {
        const Strand *strand = panel->strands->pdata[i];
        for (guint j = 0; j < strand->dots->len; j++) {
            const Dot *dot = strand_dot(strand, j);
            Row row = {subject->layout == AS_BARS ? strand->label : unit_round(UNIT_BINARY, dot->x),
                       dot->result};
            bool is_outside = dot->x < subject->style->x.low || dot->x > subject->style->x.high;
            if (!isnan(dot->y.value) && (subject->layout == AS_BARS || !is_outside))
                g_array_append_val(rows, row);
        }
    }
    guint most = most_rows(grid->chart);
    if (subject->layout == AS_BARS || rows->len <= most)
        return rows;
    guint stride = (rows->len + most - 1) / most;
    guint kept = 0;
    for (guint i = (rows->len - 1) % stride; i < rows->len; i += stride)
        g_array_index(rows, Row, kept++) = g_array_index(rows, Row, i);
    grid->is_thinned = true;
    return g_array_set_size(rows, kept);
}

static const char *total_text(const Row *row)
{
    return unit_measured(UNIT_SECONDS, row->result->time_s.value);
}

// Measures the rows' words, and gives a bit for each part that any of them has.
static unsigned survey(Grid *grid, double em)
{
    Font font = {FACE_SMALL, em};
    unsigned parts = 0;
    for (guint i = 0; i < grid->stacks->len; i++) {
        const GArray *rows = grid->stacks->pdata[i];
        for (guint j = 0; j < rows->len; j++) {
            const Row *row = &g_array_index(rows, Row, j);
            grid->labels = fmax(grid->labels, text_width_pt(row->label, font) + 0.4 * em);
            grid->totals = fmax(grid->totals, text_width_pt(total_text(row), font) + 0.4 * em);
            grid->has_more_inside |= cause_is_inside(row->result->cause.kind) ||
                                     flags_have(row->result->flags, FLAG_SYNCHRONISES);
            for (Part part = 0; part < PART_COUNT; part++)
                parts |= (unsigned)(row->result->breakdown.parts_s[part] > 0) << part;
        }
    }
    return parts;
}

static const char *key_label(const Grid *grid, Part part)
{
    if (grid->has_more_inside && (part == PART_LAUNCH || part == PART_KERNEL))
        return part == PART_LAUNCH ? "launch and other host time" : "the call's GPU time";
    return label_part(part, GX_GPU);
}

static void draw_key(const Grid *grid, unsigned parts)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(KeyEntry));
    for (Part part = 0; part < PART_COUNT; part++) {
        KeyEntry entry = {key_label(grid, part), {fills[part].colour}, fills[part].fill};
        if (parts & 1U << part)
            g_array_append_val(entries, entry);
    }
    sheet_key(grid->sheet, entries);
}

static void draw_row(const Grid *grid, const Row *row, Box box)
{
    Sheet *sheet = grid->sheet;
    Font font = sheet_font(sheet, FACE_SMALL);
    double middle = box.top + box.height / 2;
    sheet_text(sheet, box.left - 0.4 * sheet->em, middle,
               text_shortened(row->label, font, grid->labels - 0.4 * sheet->em),
               (Pen){FACE_SMALL, ALIGN_RIGHT, NULL});
    sheet_text(sheet, box.left + box.width + grid->totals, middle, total_text(row),
               (Pen){FACE_SMALL, ALIGN_RIGHT, NULL});
    g_autoptr(GString) shares = g_string_new("");
    for (Part part = 0; part < PART_COUNT; part++) {
        double share = fmax(row->result->breakdown.parts_s[part], 0) / row->result->time_s.value;
        const char *text = label_percent(share);
        if (fills[part].ink && text_width_pt(text, font) + 2 < share * box.width)
            sheet_text(sheet, box.left + share * box.width / 2, middle, text,
                       (Pen){FACE_SMALL, ALIGN_CENTRE, fills[part].ink});
        box.left += share * box.width;
        g_string_append_printf(shares, " %.5f", share);
    }
    sheet_row(sheet, "%.7g%s # %s", row->result->time_s.value, shares->str, row->label);
}

static double title_height(const Grid *grid, guint index)
{
    const Panel *panel = grid->chart->panels->pdata[index];
    return sheet_paragraph_height(grid->sheet, grid->pitch - grid->sheet->em, panel->title,
                                  FACE_SMALL_BOLD);
}

static void draw_panel(const Grid *grid, guint index, double top, double head)
{
    Sheet *sheet = grid->sheet;
    const Panel *panel = grid->chart->panels->pdata[index];
    const GArray *rows = grid->stacks->pdata[index];
    Box whole = {sheet->edge + grid->pitch * (index % sheet->columns), top, grid->pitch - sheet->em,
                 0};
    Box frame = {whole.left + grid->labels, top + head, whole.width - grid->labels - grid->totals,
                 grid->row_height * rows->len};
    if (rows->len == 0)
        return;
    sheet_paragraph(sheet, whole, panel->title, (Pen){FACE_SMALL_BOLD, ALIGN_CENTRE, NULL});
    const char *block = sheet_block(sheet, panel->title,
                                    "seconds, and the shares of load, context, allocation, "
                                    "handles, upload, launch, kernel and download");
    for (guint i = 0; i < rows->len; i++)
        draw_row(
            grid, &g_array_index(rows, Row, i),
            (Box){frame.left, frame.top + i * grid->row_height, frame.width, grid->row_height});
    sheet_command(sheet, "set yrange [%u - 0.5:-0.5]", rows->len);
    g_autoptr(GPtrArray) clauses = g_ptr_array_new();
    for (Part part = 0; part < PART_COUNT; part++)
        g_ptr_array_add(
            clauses,
            (char *)text_format(
                "%s using (column(%d) > 0.0005 ? 0 : NaN):0:(up_to(%d)):(up_to(%d)):($0 - "
                "0.45):($0 + 0.45) "
                "with boxxyerror fillcolor rgb '%s' fillstyle %s border rgb faint linewidth 0.3",
                block, part + 2, part + 1, part + 2, fills[part].colour, fills[part].fill));
    sheet_plot(sheet, frame, clauses);
}

// Gives the most rows in the band of panels that starts at `first`, and the height of its titles.
static guint measure_band(const Grid *grid, guint first, double *head)
{
    guint rows = 0;
    *head = 0;
    for (guint i = first; i < MIN(first + grid->sheet->columns, grid->stacks->len); i++) {
        rows = MAX(rows, ((const GArray *)grid->stacks->pdata[i])->len);
        *head = fmax(*head, title_height(grid, i) + 0.2 * grid->sheet->em);
    }
    return rows;
}

static void draw_panels(Grid *grid)
{
    Sheet *sheet = grid->sheet;
    double gap = 0.6 * sheet->em;
    double fixed = -gap;
    double head = 0;
    guint rows = 0;
    for (guint first = 0; first < grid->stacks->len; first += sheet->columns) {
        rows += measure_band(grid, first, &head);
        fixed += head + gap;
    }
    grid->row_height = sheet_share(sheet, fixed, rows, 1.2 * sheet->em, 0.95 * sheet->em);
    sheet_command(sheet, "unset tics; unset border; unset grid; set xrange [0:1.001]");
    sheet_command(sheet, "up_to(last) = sum [part = 2:last] column(part)");
    double top = sheet->top;
    for (guint first = 0; first < grid->stacks->len; first += sheet->columns) {
        rows = measure_band(grid, first, &head);
        for (guint i = first; i < MIN(first + sheet->columns, grid->stacks->len); i++)
            draw_panel(grid, i, top, head);
        top += head + rows * grid->row_height + gap;
    }
}

static const char *reading_note(const Grid *grid)
{
    const char *axis = *chart_x_label(grid->chart) ? chart_x_label(grid->chart) : "row";
    if (grid->chart->subject->layout == AS_BARS)
        return "Shares of a call, and its time";
    return text_format("Shares of a call, and its time, by %s%s", axis,
                       grid->is_thinned ? " (results.csv has the rest)" : "");
}

// Rows that are named by their series need the width, as in the other plots of bars.
static bool is_one_column(const Grid *grid)
{
    guint rows = 0;
    for (guint i = 0; i < grid->stacks->len; i++)
        rows += ((const GArray *)grid->stacks->pdata[i])->len + 1;
    return grid->chart->subject->layout == AS_BARS && rows <= ROWS_ON_PAGE;
}

bool breakdown_plot(Sheet *sheet, const Subject *subject)
{
    g_auto(Chart) chart = chart_of(subject, PLOT_BREAKDOWN);
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Grid grid = {sheet, &chart, stacks};
    for (guint i = 0; i < chart.panels->len; i++)
        g_ptr_array_add(stacks, rows_of(&grid, chart.panels->pdata[i]));
    double em = subject->style->font_pt;
    unsigned parts = survey(&grid, em);
    if (parts == 0)
        return false;
    sheet_open(sheet, subject, is_one_column(&grid) ? 1 : stacks->len,
               LEAST_PANEL_EMS + fmax(0, grid.labels / em - 4),
               caption_of(subject,
                          text_add_word(reading_note(&grid), ". ", chart_launch_note(&chart)),
                          chart.left_out));
    draw_key(&grid, parts);
    grid.pitch = (sheet_inner_width(sheet) + em) / sheet->columns;
    grid.labels = fmin(grid.labels, WIDEST_LABEL * (grid.pitch - em));
    draw_panels(&grid);
    return true;
}
