// One size as bars: a row for each series, under a heading for each set of parameter values.
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "present/plot/caption.h"
#include "present/plot/ceiling_lines.h"
#include "present/plot/chart.h"
#include "present/plot/kinds.h"

#define LEAST_BAR_SHARE 0.33 // of the width; with less, the words go above the bars
#define LOG_FROM_RATIO 100
#define LEAST_SPEEDUP_SPAN 1.2

enum { LONGEST_RUN_LABEL = 24 };

typedef enum { ROW_HEADING, ROW_BAR, ROW_CEILING } RowKind;

typedef struct {
    RowKind kind;
    const char *label, *note;
    Interval value;
    const char *colour;
    guint first; // the first bar that a ceiling's line passes
} Row;

typedef struct {
    Sheet *sheet;
    GArray *rows;
    Box frame;
    double pitch;
    bool words_above;
} Bars;

// A machine's name is too long to repeat beside each bar, so a long label is left to the key.
static const char *short_label(const Subject *subject, const Source *source)
{
    return g_utf8_strlen(source->label, -1) <= LONGEST_RUN_LABEL
               ? source->label
               : text_format("run %td", source - subject->sources + 1);
}

static void draw_key_of_runs(Sheet *sheet, const Chart *chart)
{
    const Subject *subject = chart->subject;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(KeyEntry));
    for (size_t i = 0; i < subject->source_count; i++) {
        const Source *source = &subject->sources[i];
        KeyEntry entry = {chart_run_label(chart, source), look_of_run(i), "solid 0.7"};
        if (!strstr(entry.label, short_label(subject, source)))
            entry.label = text_format("%s: %s", short_label(subject, source), entry.label);
        g_array_append_val(entries, entry);
    }
    sheet_key(sheet, entries);
}

static Row bar_of(const Chart *chart, const Strand *strand)
{
    const Dot *dot = strand_dot(strand, 0);
    const char *note = unit_measured(chart->unit, dot->y.value);
    if (chart->kind == PLOT_SPEEDUP)
        note = text_format("%s, %s", dot->point->is_baseline ? "baseline" : note,
                           unit_measured(UNIT_SECONDS, exp(dot->point->time.mean)));
    const char *label = subject_is_overlay(chart->subject)
                            ? short_label(chart->subject, strand->series.source)
                            : strand->label;
    return (Row){ROW_BAR, label, note, dot->y, strand->series.look.colour};
}

static GArray *rows_of(const Chart *chart)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint i = 0; i < chart->panels->len; i++) {
        const Panel *panel = chart->panels->pdata[i];
        g_autoptr(GArray) levels = throughput_levels(chart, panel);
        if (*panel->title)
            g_array_append_vals(rows, &(Row){ROW_HEADING, panel->title, "", {NAN, NAN, NAN}}, 1);
        guint first = rows->len;
        for (guint j = 0; j < panel->strands->len; j++) {
            Row row = bar_of(chart, panel->strands->pdata[j]);
            g_array_append_val(rows, row);
        }
        for (guint j = 0; j < levels->len; j++) {
            const Level *level = &g_array_index(levels, Level, j);
            Row row = {ROW_CEILING,
                       text_format("%s ceiling", level->name),
                       unit_measured(chart->unit, level->per_s),
                       {level->per_s, NAN, NAN},
                       level->colour,
                       first};
            g_array_append_val(rows, row);
        }
    }
    return rows;
}

// Speedups start at 1. Other bars start at zero, unless the shortest would then be too short to
// see.
static Scale scale_of(const Chart *chart, const GArray *rows)
{
    Scale scale = scale_empty(chart->unit);
    AxisStyle style = chart->subject->style->y[chart->kind];
    for (guint i = 0; i < chart->panels->len; i++)
        panel_extend(chart->panels->pdata[i], &scale);
    for (guint i = 0; i < rows->len; i++)
        scale_include(&scale, g_array_index(rows, Row, i).value.value);
    if (chart->kind == PLOT_SPEEDUP) {
        scale_include(&scale, LEAST_SPEEDUP_SPAN);
        scale_include(&scale, 1 / LEAST_SPEEDUP_SPAN);
    } else if (scale.high < LOG_FROM_RATIO * scale.low) {
        scale_include(&scale, 0);
        style.low = isnan(style.low) ? 0 : style.low;
    } else {
        scale_include(&scale, scale.low / 2);
    }
    scale_finish(&scale, 0.03, &style);
    return scale;
}

static void lay_out(Bars *bars, const char *axis_label)
{
    Sheet *sheet = bars->sheet;
    Font font = sheet_font(sheet, FACE_SMALL);
    double labels = 0;
    double notes = 0;
    for (guint i = 0; i < bars->rows->len; i++) {
        const Row *row = &g_array_index(bars->rows, Row, i);
        labels = fmax(labels, row->kind == ROW_HEADING ? 0 : text_width_pt(row->label, font));
        notes = fmax(notes, text_width_pt(row->note, font));
    }
    double inner = sheet_inner_width(sheet);
    bars->words_above = inner - labels - notes - sheet->em < LEAST_BAR_SHARE * inner;
    labels = bars->words_above ? sheet->em : labels + sheet->em / 2;
    notes = bars->words_above ? sheet->em : notes;
    bars->frame =
        (Box){sheet->edge + labels, sheet->top, inner - labels - notes - sheet->em / 2, 0};
    double foot = 1.8 * sheet->em + sheet_paragraph_height(sheet, inner, axis_label, FACE_NORMAL);
    double least = font_line_pt(font) * (bars->words_above ? 1.7 : 1);
    bars->pitch = sheet_share(sheet, foot, bars->rows->len, least + 0.4 * sheet->em, least);
    bars->frame.height = bars->pitch * bars->rows->len;
    double width = fmin(inner, text_width_pt(axis_label, sheet_font(sheet, FACE_NORMAL)) + 1);
    double left = bars->frame.left + (bars->frame.width - width) / 2;
    Box box = {CLAMP(left, sheet->edge, sheet->edge + inner - width),
               sheet->top + bars->frame.height + 1.7 * sheet->em, width, 0};
    sheet_paragraph(sheet, box, axis_label, (Pen){FACE_NORMAL, ALIGN_CENTRE, NULL});
}

// In rows from the top of the frame.
static double bar_middle(const Bars *bars, guint index)
{
    return index + (bars->words_above ? 0.72 : 0.5);
}

static double bar_half(const Bars *bars)
{
    return bars->words_above ? 0.19 : 0.33;
}

// Words inside the frame have the grid cleared from behind them.
static void draw_cleared(Sheet *sheet, Box room, const char *text, Pen pen)
{
    Font font = sheet_font(sheet, pen.face);
    text = text_shortened(text, font, room.width);
    double width = text_width_pt(text, font);
    double x = room.left + (pen.align == ALIGN_RIGHT ? room.width : 0);
    double left = pen.align == ALIGN_RIGHT ? x - width : x;
    sheet_command(sheet,
                  "set object rectangle from screen x(%.2f), y(%.2f) to screen x(%.2f), y(%.2f) "
                  "front noclip fillcolor rgb 'white' fillstyle solid noborder",
                  left - 1, room.top - 0.45 * sheet->em, left + width + 1,
                  room.top + 0.45 * sheet->em);
    sheet_text(sheet, x, room.top, text, pen);
}

static void draw_words(const Bars *bars, guint index)
{
    Sheet *sheet = bars->sheet;
    const Row *row = &g_array_index(bars->rows, Row, index);
    Pen left = {FACE_SMALL, ALIGN_LEFT, row->kind == ROW_CEILING ? "faint" : NULL};
    Pen right = {FACE_SMALL, ALIGN_RIGHT, left.colour};
    Box line = {sheet->edge, bars->frame.top + bars->pitch * bar_middle(bars, index),
                sheet_inner_width(sheet), 0};
    if (row->kind == ROW_HEADING) {
        draw_cleared(sheet, line, row->label, (Pen){FACE_SMALL_BOLD, ALIGN_LEFT, NULL});
    } else if (bars->words_above) {
        line.top -= bars->pitch * bar_half(bars) + 0.55 * sheet->em;
        draw_cleared(sheet, line, row->note, right);
        line.width -= text_width_pt(row->note, sheet_font(sheet, FACE_SMALL)) + sheet->em / 2;
        draw_cleared(sheet, line, row->label, left);
    } else {
        sheet_text(sheet, bars->frame.left - sheet->em / 2, line.top, row->label, right);
        sheet_text(sheet, line.left + line.width, line.top, row->note, right);
    }
}

static void draw_ceiling(const Bars *bars, const Scale *scale, guint index)
{
    const Row *row = &g_array_index(bars->rows, Row, index);
    double value = row->value.value;
    if (value < scale->low || value > scale->high)
        return;
    sheet_command(
        bars->sheet,
        "set arrow from first %.9g, %u to first %.9g, %.2f nohead front linecolor rgb ink "
        "linewidth 0.6 dashtype 2",
        value, row->first, value, bar_middle(bars, index));
    sheet_marker(bars->sheet, bars->frame.left + bars->frame.width * scale_share(scale, value),
                 bars->frame.top + bars->pitch * bar_middle(bars, index),
                 (Look){row->colour, 1, 9});
}

static void draw_bars(const Bars *bars, const Scale *scale)
{
    Sheet *sheet = bars->sheet;
    const char *block = sheet_block(sheet, "bars", "row, value, its 95% interval, colour");
    for (guint i = 0; i < bars->rows->len; i++) {
        const Row *row = &g_array_index(bars->rows, Row, i);
        draw_words(bars, i);
        if (row->kind == ROW_CEILING)
            draw_ceiling(bars, scale, i);
        if (row->kind == ROW_BAR)
            sheet_row(sheet, "%.2f %.7g %.7g %.7g 0x%s # %s", bar_middle(bars, i), row->value.value,
                      row->value.lo, row->value.hi, row->colour + 1, row->label);
        else
            sheet_row(sheet, "# %s %s", row->label, row->note);
    }
    double base = scale->unit == UNIT_SPEEDUP ? CLAMP(1, scale->low, scale->high) : scale->low;
    sheet_command(
        sheet, "%s offset 0, 0.3",
        scale_ticks(scale, 'x', bars->frame.width, sheet_font(sheet, FACE_SMALL)).commands);
    sheet_command(sheet, "set yrange [%u:0]; unset ytics; set border 1", bars->rows->len);
    sheet_command(sheet, "start = %.12g; low = %.12g; high = %.12g", base, scale->low, scale->high);
    sheet_command(sheet, "set arrow from first start, graph 0 to first start, graph 1 nohead back "
                         "linecolor rgb ink linewidth 0.7");
    g_autoptr(GPtrArray) clauses = g_ptr_array_new();
    g_ptr_array_add(
        clauses,
        (char *)text_format(
            "%s using (start):1:(start):(inside($2)):($1 - %.2f):($1 + %.2f):5 with boxxyerror "
            "fillcolor rgb variable fillstyle solid 0.7 noborder",
            block, bar_half(bars), bar_half(bars)));
    g_ptr_array_add(
        clauses,
        (char *)text_format(
            "%s using 2:1:3:4 with xerrorbars linecolor rgb ink linewidth 0.6 pointtype -1",
            block));
    sheet_plot(sheet, bars->frame, clauses);
}

bool bar_plot(Sheet *sheet, const Subject *subject, PlotKind kind)
{
    g_auto(Chart) chart = chart_of(subject, kind);
    if (chart.panels->len == 0)
        return false;
    g_autoptr(GArray) rows = rows_of(&chart);
    Scale scale = scale_of(&chart, rows);
    const char *note = throughput_note(&chart);
    if (scale.is_log && kind != PLOT_SPEEDUP)
        note = text_add_word(note, ". ", "The axis is logarithmic");
    sheet_open(sheet, subject, 1, 1, caption_of(subject, note, chart.left_out));
    if (subject_is_overlay(subject))
        draw_key_of_runs(sheet, &chart);
    Bars bars = {sheet, rows};
    lay_out(&bars, chart_y_label(&chart));
    draw_bars(&bars, &scale);
    return true;
}
