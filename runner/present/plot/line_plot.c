// A grid of panels, with a line and its 95% band for each series.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "present/plot/annotate.h"
#include "present/plot/band.h"
#include "present/plot/caption.h"
#include "present/plot/ceiling_lines.h"
#include "present/plot/kinds.h"
#include "present/plot/threads_chart.h"

#define LEAST_PANEL_EMS 21
#define LOG_FROM_RATIO 8       // a parameter's values that span less go on a linear axis
#define LEAST_SPEEDUP_SPAN 1.2 // each side of 1, so that noise is not magnified

enum { MANY_LINES = 6, MANY_DOTS = 32 }; // then bands are paler, and markers fewer

typedef struct {
    Sheet *sheet;
    const Chart *chart;
    Scale x, y[2]; // y by is_first_call
    guint rows;
    double left, pitch;   // of the first frame; from one to the next
    double width, height; // of a frame
} Grid;

static bool is_power_of_two(double value)
{
    int exponent = 0;
    return frexp(value, &exponent) == 0.5;
}

// Logarithmic, as the speedup is, so that the ideal is straight. The user's x range is of sizes.
static Scale threads_scale(const GArray *counts)
{
    Scale scale = {g_array_index(counts, double, 0), g_array_index(counts, double, counts->len - 1),
                   UNIT_BINARY, true, counts};
    scale_finish(&scale, 0.04, &(AxisStyle){NULL, NAN, NAN});
    return scale;
}

static Scale x_scale(const Chart *chart)
{
    if (chart->kind == PLOT_THREADS)
        return threads_scale(chart->x_stops);
    Scale scale = scale_empty(UNIT_NUMBER);
    size_t count = 0;
    size_t binary = 0;
    for (guint i = 0; i < chart->panels->len; i++) {
        const Panel *panel = chart->panels->pdata[i];
        for (guint j = 0; j < panel->strands->len; j++) {
            const Strand *strand = panel->strands->pdata[j];
            for (guint k = 0; k < strand->dots->len; k++) {
                const Dot *dot = strand_dot(strand, k);
                if (isnan(dot->y.value) || dot->point->is_refined)
                    continue;
                scale_include(&scale, dot->x);
                count++;
                binary +=
                    is_power_of_two(dot->x) || (fmod(dot->x, 1024) == 0 && fmod(dot->x, 125) != 0);
            }
        }
    }
    scale.is_log =
        chart->subject->layout == AGAINST_SIZE || scale.high >= LOG_FROM_RATIO * scale.low;
    scale.unit = scale.is_log && scale.low >= 1 && 2 * binary > count ? UNIT_BINARY : UNIT_NUMBER;
    scale_finish(&scale, 0.04, &chart->subject->style->x);
    return scale;
}

static Scale y_scale(const Chart *chart, bool of_first_calls)
{
    Scale scale = scale_empty(chart->unit);
    for (guint i = 0; i < chart->panels->len; i++) {
        const Panel *panel = chart->panels->pdata[i];
        if (panel->is_first_call != of_first_calls)
            continue;
        g_autoptr(GArray) levels = throughput_levels(chart, panel);
        panel_extend(panel, &scale);
        for (guint j = 0; j < levels->len; j++) { // with room for its label
            double per_s = g_array_index(levels, Level, j).per_s;
            scale_include(&scale, per_s * pow(per_s / fmin(scale.low, per_s), 0.05));
        }
    }
    if (scale.low > scale.high)
        return scale;
    scale.low = fmax(scale.low, chart->y_floor);
    if (chart->kind == PLOT_SPEEDUP) {
        scale_include(&scale, LEAST_SPEEDUP_SPAN);
        scale_include(&scale, 1 / LEAST_SPEEDUP_SPAN);
    }
    scale_finish(&scale, 0.05, &chart->subject->style->y[chart->kind]);
    return scale;
}

static const char *reading_note(const Chart *chart)
{
    if (chart->note)
        return chart->note;
    guint most = 0;
    for (guint i = 0; i < chart->panels->len; i++)
        most = MAX(most, crossovers_count(chart, chart->panels->pdata[i]));
    if (most > MAX_CROSSOVER_LABELS)
        return "Labels are the first crossovers; crossovers.csv has all";
    return most > 0 ? "Labels are crossovers" : throughput_note(chart);
}

static void draw_key(Sheet *sheet, const Chart *chart)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(KeyEntry));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < chart->panels->len; i++) {
        const Panel *panel = chart->panels->pdata[i];
        for (guint j = 0; j < panel->strands->len; j++) {
            const Strand *strand = panel->strands->pdata[j];
            const char *label = strand->label;
            // The first calls of a CPU series look like its other calls, and share their entry.
            if (strand->series.curve->example->device == GX_CPU &&
                g_str_has_suffix(label, ", first-call"))
                label = text_format("%.*s", (int)(strrchr(label, ',') - label), label);
            if (g_hash_table_add(seen, (char *)label))
                g_array_append_vals(entries, &(KeyEntry){label, strand->series.look, NULL}, 1);
        }
    }
    sheet_key(sheet, entries);
}

static Frame frame_of(const Grid *grid, guint index, double top)
{
    const Panel *panel = grid->chart->panels->pdata[index];
    double left = grid->left + grid->pitch * (index % grid->sheet->columns);
    return (Frame){
        {left, top, grid->width, grid->height}, &grid->x, &grid->y[panel->is_first_call]};
}

// Above a row's frames go their titles, then the crossovers.
static double head_height(const Grid *grid, guint row)
{
    const Sheet *sheet = grid->sheet;
    double titles = 0;
    double flags = 0;
    guint end = MIN((row + 1) * sheet->columns, grid->chart->panels->len);
    for (guint i = row * sheet->columns; i < end; i++) {
        const Panel *panel = grid->chart->panels->pdata[i];
        Frame frame = frame_of(grid, i, 0);
        titles =
            fmax(titles, sheet_paragraph_height(sheet, grid->width, panel->title, FACE_SMALL_BOLD));
        flags = fmax(flags, crossovers_height(sheet, grid->chart, panel, &frame));
    }
    return titles + flags + 0.3 * sheet->em;
}

static double foot_height(const Grid *grid)
{
    return 2.2 * grid->sheet->em;
}

// A lone row must be as high as the axis label is long, and ceilings need room between them.
static double usual_height(const Grid *grid)
{
    bool is_tall = grid->rows == 1 || grid->chart->kind == PLOT_THROUGHPUT;
    return fmax(0.6 * grid->width, (is_tall ? 16 : 12) * grid->sheet->em);
}

// The margins depend on the frames' height, and that on the margins, so this is done twice.
static void fit(Grid *grid)
{
    Sheet *sheet = grid->sheet;
    double ticks = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(grid->y); i++)
        if (grid->y[i].low < grid->y[i].high)
            ticks = fmax(ticks,
                         scale_ticks(&grid->y[i], 'y', grid->height, sheet_font(sheet, FACE_SMALL))
                             .widest_pt);
    ticks += sheet->em;
    double label = sheet_paragraph_height(sheet, grid->rows * (grid->height + foot_height(grid)),
                                          chart_y_label(grid->chart), FACE_NORMAL);
    grid->pitch = (sheet_inner_width(sheet) - label) / sheet->columns;
    grid->left = sheet->edge + label + ticks;
    grid->width = fmax(grid->pitch - ticks - 0.8 * sheet->em, sheet->em);
    double fixed =
        sheet_paragraph_height(sheet, grid->width, chart_x_label(grid->chart), FACE_NORMAL) -
        0.4 * sheet->em;
    for (guint row = 0; row < grid->rows; row++)
        fixed += head_height(grid, row) + foot_height(grid);
    grid->height = sheet_share(sheet, fixed, grid->rows, usual_height(grid), 4 * sheet->em);
}

// Refined sizes and crowded ones stay on the line, without markers.
static const char *write_strand(Sheet *sheet, const Panel *panel, const Strand *strand,
                                const Frame *frame)
{
    const char *block = sheet_block(
        sheet, text_format("%s%s%s", panel->title, *panel->title ? ": " : "", strand->label),
        "x, value, its 95% interval, whether it has a marker");
    guint own_dots = 0;
    for (guint i = 0; i < strand->dots->len; i++)
        own_dots += !strand_dot(strand, i)->point->is_refined;
    double last_marker = -INFINITY;
    bool in_line = false;
    bool follows_gap = false;
    for (guint i = 0; i < strand->dots->len; i++) {
        const Dot *dot = strand_dot(strand, i);
        if (isnan(dot->y.value)) {
            follows_gap = in_line;
            continue;
        }
        double at = frame->box.width * scale_share(frame->x, dot->x);
        double gap = sheet->em * (own_dots > MANY_DOTS ? 2.5 : 0.45);
        bool has_marker = !dot->point->is_refined && (follows_gap || at - last_marker >= gap);
        last_marker = has_marker ? at : last_marker;
        sheet_row(sheet, "%s%.17g %.7g %.7g %.7g %d", follows_gap ? "\n" : "", dot->x, dot->y.value,
                  dot->y.lo, dot->y.hi, has_marker);
        in_line = true;
        follows_gap = false;
    }
    return block;
}

static void plot_strands(Sheet *sheet, const Panel *panel, const Frame *frame)
{
    guint count = panel->strands->len;
    g_autoptr(GPtrArray) clauses = g_ptr_array_new();
    g_ptr_array_set_size(clauses, 3 * (int)count);
    for (guint i = 0; i < count; i++) {
        const Strand *strand = panel->strands->pdata[i];
        const char *block = write_strand(sheet, panel, strand, frame);
        Look look = strand->series.look;
        clauses->pdata[i] =
            (char *)text_format("%s using 1:2 with filledcurves closed fillcolor rgb '%s' "
                                "fillstyle transparent solid %.2f noborder",
                                band_write(sheet, strand, frame->x, frame->y), look.colour,
                                count > MANY_LINES ? 0.08 : 0.18);
        clauses->pdata[count + i] = (char *)text_format(
            "%s using 1:2 with lines linecolor rgb '%s' linewidth 1.1 dashtype %d", block,
            look.colour, look.dash);
        clauses->pdata[2 * count + i] =
            (char *)text_format("%s using 1:($5 > 0 ? $2 : NaN) with points linecolor rgb '%s' "
                                "linewidth 0.8 pointtype %d pointsize marker",
                                block, look.colour, look.marker);
    }
    sheet_plot(sheet, frame->box, clauses);
}

static void draw_panel(const Grid *grid, guint index, double top, double head)
{
    Sheet *sheet = grid->sheet;
    const Chart *chart = grid->chart;
    const Panel *panel = chart->panels->pdata[index];
    Frame frame = frame_of(grid, index, top + head);
    Font font = sheet_font(sheet, FACE_SMALL);
    Box words = {frame.box.left, top, grid->width, 0};
    sheet_paragraph(sheet, words, panel->title, (Pen){FACE_SMALL_BOLD, ALIGN_CENTRE, NULL});
    words.top = frame.box.top + grid->height + 1.7 * sheet->em;
    if (index / sheet->columns == grid->rows - 1)
        sheet_paragraph(sheet, words, chart_x_label(chart), (Pen){FACE_NORMAL, ALIGN_CENTRE, NULL});
    sheet_command(sheet, "%s offset 0, 0.3", scale_ticks(frame.x, 'x', grid->width, font).commands);
    sheet_command(sheet, "%s offset 0.4, 0",
                  scale_ticks(frame.y, 'y', grid->height, font).commands);
    if (chart->unit == UNIT_SPEEDUP && frame.y->low <= 1 && frame.y->high >= 1)
        sheet_command(sheet, "set arrow from graph 0, first 1 to graph 1, first 1 nohead back "
                             "linecolor rgb ink linewidth 0.7");
    crossovers_draw(sheet, chart, panel, &frame);
    ceilings_draw(sheet, chart, panel, &frame);
    plot_strands(sheet, panel, &frame);
}

static void draw_y_label(const Grid *grid)
{
    Sheet *sheet = grid->sheet;
    Box box = {sheet->edge, sheet->top + head_height(grid, 0) - foot_height(grid) / 2, 0,
               grid->rows * (grid->height + foot_height(grid))};
    for (guint row = 1; row < grid->rows; row++)
        box.top += head_height(grid, row) / 2;
    sheet_paragraph(sheet, box, chart_y_label(grid->chart), (Pen){FACE_NORMAL, ALIGN_UPWARD, NULL});
}

bool line_plot(Sheet *sheet, const Subject *subject, PlotKind kind)
{
    g_auto(Chart) chart = kind == PLOT_THREADS ? threads_chart(subject) : chart_of(subject, kind);
    guint count = chart.panels->len;
    if (count == 0)
        return false;
    sheet_open(sheet, subject, count, LEAST_PANEL_EMS,
               caption_of(subject,
                          text_add_word(reading_note(&chart), ". ", chart_launch_note(&chart)),
                          chart.left_out));
    draw_key(sheet, &chart);
    Grid grid = {sheet,
                 &chart,
                 x_scale(&chart),
                 {y_scale(&chart, false), y_scale(&chart, true)},
                 (count + sheet->columns - 1) / sheet->columns,
                 .height = 16 * sheet->em};
    fit(&grid);
    fit(&grid);
    draw_y_label(&grid);
    double top = sheet->top;
    for (guint row = 0; row < grid.rows; row++) {
        double head = head_height(&grid, row);
        for (guint i = row * sheet->columns; i < MIN((row + 1) * sheet->columns, count); i++)
            draw_panel(&grid, i, top, head);
        top += head + grid.height + foot_height(&grid);
    }
    return true;
}
