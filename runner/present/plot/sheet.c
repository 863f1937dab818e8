#include "present/plot/sheet.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "plot_scripts.h"
#include "present/gnuplot.h"

#define SAMPLE_EMS 2.8 // a key's line
#define SWATCH_EMS 1.3
#define NARROWEST_EMS 44
#define WIDEST_EMS 78
#define PRINT_DPI 300
#define SCREEN_DPI 96

static guint columns_for(guint panels)
{
    if (panels <= 3)
        return panels;
    return panels % 3 == 0 || (panels % 2 == 1 && panels > 4) || panels > 8 ? 3 : 2;
}

// A multiple of 3 points is a whole number of pixels too.
static double usual_width(double em, double least_panel_ems, guint columns)
{
    double ems = 8 + 1.1 * least_panel_ems * columns;
    return 3 * round(em * CLAMP(ems, NARROWEST_EMS, WIDEST_EMS) / 3);
}

static void wrap_caption(Sheet *sheet, const char *caption)
{
    g_auto(GStrv) paragraphs = g_strsplit(caption, "\n", -1);
    sheet->caption = g_ptr_array_new();
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        g_ptr_array_extend_and_steal(
            sheet->caption,
            text_wrapped(*paragraph, sheet_font(sheet, FACE_SMALL), sheet_inner_width(sheet)));
}

// As narrow as it can be in its number of lines, so that no word is left alone on the last.
static void draw_title(Sheet *sheet, const char *title)
{
    double width = sheet_inner_width(sheet);
    double height = sheet_paragraph_height(sheet, width, title, FACE_LARGE);
    while (width > sheet->width / 2 && strchr(title, ' ') &&
           sheet_paragraph_height(sheet, width - sheet->em, title, FACE_LARGE) == height)
        width -= sheet->em;
    sheet_paragraph(sheet, (Box){(sheet->width - width) / 2, sheet->edge, width, 0}, title,
                    (Pen){FACE_LARGE, ALIGN_CENTRE, NULL});
    sheet->top = sheet->edge + (height > 0 ? height + 0.4 * sheet->em : 0);
}

void sheet_open(Sheet *sheet, const Subject *subject, guint panels, double least_panel_ems,
                const char *caption)
{
    const PlotStyle *style = subject->style;
    double em = style->font_pt;
    *sheet = (Sheet){style,
                     em,
                     0.4 * em,
                     style->width_pt,
                     .columns = columns_for(panels),
                     .commands = g_string_new(""),
                     .data = g_string_new("")};
    if (isnan(sheet->width))
        sheet->width = usual_width(em, least_panel_ems, sheet->columns);
    guint room = (guint)(sheet->width / (least_panel_ems * em));
    sheet->columns = CLAMP(room, 1, sheet->columns);
    wrap_caption(sheet, caption);
    const char *title = style->title ? style->title : subject_run(subject)->title;
    draw_title(sheet, title ? title : "");
}

void sheet_clear(Sheet *sheet)
{
    if (!sheet->commands)
        return;
    g_ptr_array_unref(sheet->caption);
    g_string_free(sheet->commands, TRUE);
    g_string_free(sheet->data, TRUE);
}

static double sample_width(const Sheet *sheet, const KeyEntry *entry)
{
    return sheet->em * ((entry->fill ? SWATCH_EMS : SAMPLE_EMS) + 0.4);
}

static double draw_key_entry(Sheet *sheet, const KeyEntry *entry, Box box)
{
    double middle = box.top + font_line_pt(sheet_font(sheet, FACE_SMALL)) / 2;
    Look look = entry->look;
    if (entry->fill) {
        sheet_command(
            sheet,
            "set object rectangle from screen x(%.2f), y(%.2f) to screen x(%.2f), "
            "y(%.2f) noclip fillcolor rgb '%s' fillstyle %s border rgb faint linewidth 0.4",
            box.left, middle - 0.4 * sheet->em, box.left + SWATCH_EMS * sheet->em,
            middle + 0.4 * sheet->em, look.colour, entry->fill);
    } else {
        sheet_command(sheet,
                      "set arrow from screen x(%.2f), y(%.2f) to screen x(%.2f), y(%.2f) nohead "
                      "linecolor rgb '%s' linewidth 1.1 dashtype %d",
                      box.left, middle, box.left + SAMPLE_EMS * sheet->em, middle, look.colour,
                      look.dash);
        sheet_marker(sheet, box.left + SAMPLE_EMS * sheet->em / 2, middle, look);
    }
    box.left += sample_width(sheet, entry);
    box.width -= sample_width(sheet, entry);
    return sheet_paragraph(sheet, box, entry->label, (Pen){FACE_SMALL, ALIGN_LEFT, NULL});
}

// Fills `widths` for each column, and gives their sum with the gaps.
static double measure_key(const Sheet *sheet, const GArray *entries, guint columns, double *widths)
{
    double total = sheet->em * (columns - 1);
    for (guint column = 0; column < columns; column++) {
        widths[column] = 0;
        for (guint i = column; i < entries->len; i += columns) {
            const KeyEntry *entry = &g_array_index(entries, KeyEntry, i);
            double label = text_width_pt(entry->label, sheet_font(sheet, FACE_SMALL)) + 0.1;
            widths[column] = fmax(widths[column], sample_width(sheet, entry) + label);
        }
        widths[column] = fmin(widths[column], sheet_inner_width(sheet));
        total += widths[column];
    }
    return total;
}

void sheet_key(Sheet *sheet, const GArray *entries)
{
    g_autofree double *widths = g_new0(double, entries->len);
    guint columns = entries->len;
    double total = measure_key(sheet, entries, columns, widths);
    for (guint rows = 2; columns > 1 && total > sheet_inner_width(sheet); rows++) {
        columns = (entries->len + rows - 1) / rows;
        total = measure_key(sheet, entries, columns, widths);
    }
    for (guint first = 0; first < entries->len; first += columns) {
        Box box = {(sheet->width - total) / 2, sheet->top, 0, 0};
        for (guint i = first; i < MIN(first + columns, entries->len); i++) {
            box.width = widths[i - first];
            double height = draw_key_entry(sheet, &g_array_index(entries, KeyEntry, i), box);
            sheet->top = fmax(sheet->top, box.top + height + 0.1 * sheet->em);
            box.left += box.width + sheet->em;
        }
    }
    sheet->top += 0.5 * sheet->em;
}

static double caption_height(const Sheet *sheet)
{
    return sheet->caption->len * font_line_pt(sheet_font(sheet, FACE_SMALL)) + sheet->edge;
}

double sheet_share(Sheet *sheet, double fixed, guint count, double usual, double least)
{
    double taken = sheet->top + fixed + 0.5 * sheet->em + caption_height(sheet);
    double asked = sheet->style->height_pt;
    double each = isnan(asked) ? usual : (asked - taken) / count;
    sheet->height = each >= least && !isnan(asked) ? asked : taken + count * fmax(each, least);
    return fmax(each, least);
}

void sheet_command(Sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append(sheet->commands, "    ");
    g_string_append_vprintf(sheet->commands, format, arguments);
    g_string_append_c(sheet->commands, '\n');
    va_end(arguments);
}

void sheet_text(Sheet *sheet, double x, double middle, const char *text, Pen pen)
{
    static const char *const alignments[] = {"left", "center", "right", "center rotate"};
    if (*text)
        sheet_command(sheet,
                      "set label %s at screen x(%.2f), y(%.2f) %s front font %s textcolor rgb %s",
                      gnuplot_quote(text), x, middle, alignments[pen.align],
                      font_name(sheet_font(sheet, pen.face)), pen.colour ? pen.colour : "ink");
}

void sheet_marker(Sheet *sheet, double x, double y, Look look)
{
    sheet_command(sheet,
                  "set label '' at screen x(%.2f), y(%.2f) front point pointtype %d "
                  "pointsize marker linecolor rgb '%s' linewidth 0.8",
                  x, y, look.marker, look.colour);
}

double sheet_paragraph(Sheet *sheet, Box box, const char *text, Pen pen)
{
    Font font = sheet_font(sheet, pen.face);
    bool is_upward = pen.align == ALIGN_UPWARD;
    g_autoptr(GPtrArray) lines = text_wrapped(text, font, is_upward ? box.height : box.width);
    for (guint i = 0; i < lines->len; i++) {
        double offset = (i + 0.5) * font_line_pt(font);
        if (is_upward)
            sheet_text(sheet, box.left + offset, box.top + box.height / 2, lines->pdata[i], pen);
        else
            sheet_text(sheet, box.left + box.width * pen.align / 2, box.top + offset,
                       lines->pdata[i], pen);
    }
    return lines->len * font_line_pt(font);
}

double sheet_paragraph_height(const Sheet *sheet, double width, const char *text, Face face)
{
    g_autoptr(GPtrArray) lines = text_wrapped(text, sheet_font(sheet, face), width);
    return lines->len * font_line_pt(sheet_font(sheet, face));
}

const char *sheet_block(Sheet *sheet, const char *about, const char *columns)
{
    g_string_append_printf(sheet->data, "%s# %s\n# %s\n", sheet->blocks ? "\n\n" : "",
                           text_one_line(about), columns);
    return text_format("data index %u", sheet->blocks++);
}

void sheet_row(Sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(sheet->data, format, arguments);
    g_string_append_c(sheet->data, '\n');
    va_end(arguments);
}

// The caption goes with the first panel, since gnuplot draws labels only when it plots.
static void draw_caption(Sheet *sheet)
{
    double line = font_line_pt(sheet_font(sheet, FACE_SMALL));
    double top = sheet->height - caption_height(sheet);
    for (guint i = 0; i < sheet->caption->len; i++)
        sheet_text(sheet, sheet->edge, top + (i + 0.5) * line, sheet->caption->pdata[i],
                   (Pen){FACE_SMALL, ALIGN_LEFT, "faint"});
    g_ptr_array_set_size(sheet->caption, 0);
}

void sheet_plot(Sheet *sheet, Box frame, const GPtrArray *clauses)
{
    draw_caption(sheet);
    sheet_command(sheet, "eval frame(%.2f, %.2f, %.2f, %.2f)", frame.left, frame.top, frame.width,
                  frame.height);
    for (guint i = 0; i < clauses->len; i++)
        sheet_command(sheet, "%s %s%s", i == 0 ? "plot" : "    ", (const char *)clauses->pdata[i],
                      i + 1 < clauses->len ? ", \\" : "");
    sheet_command(sheet, "eval next_panel");
}

const char *format_words(unsigned formats)
{
    const char *words = NULL;
    for (PlotFormat format = 0; format < FORMAT_COUNT; format++)
        words = text_add_word(words, " ", formats & 1U << format ? format_names[format] : NULL);
    return words;
}

// A size in pixels is the PNG's own. A size for print gets print's resolution.
static double png_dpi(const PlotStyle *style)
{
    if (style->is_in_pixels)
        return SCREEN_DPI;
    return isnan(style->width_pt) ? 2 * SCREEN_DPI : PRINT_DPI;
}

char *sheet_script(Sheet *sheet, const char *name)
{
    return g_strdup_printf("# Redraw from this folder with: gnuplot %s.gp\n"
                           "set encoding utf8\n"
                           "name = '%s'\n"
                           "if (!exists('formats')) { formats = '%s' }\n"
                           "width = %.3f; height = %.3f; font_size = %g; pixels_per_pt = %f\n\n"
                           "%s\n"
                           "do for [format in formats] {\n"
                           "    eval terminal(format)\n"
                           "    marker = marker_size(format)\n"
                           "    set output name.'.'.format\n"
                           "    set multiplot\n"
                           "%s"
                           "    unset multiplot\n"
                           "    unset output\n"
                           "}\n",
                           name, name, format_words(sheet->style->formats), sheet->width,
                           sheet->height, sheet->em, png_dpi(sheet->style) / 72, plot_script_style,
                           sheet->commands->str);
}
