#include "present/speedup_plot.h"

#include <math.h>

#include "analyse/baseline.h"
#include "analyse/contest.h"
#include "base/text.h"
#include "base/units.h"
#include "plot_scripts.h"
#include "present/gnuplot.h"
#include "present/labels.h"
#include "present/ticks.h"

enum { MAX_PANELS = 24, MAX_CURVES = 16, MAX_BARS = 64, WIDEST_BAND = 4 };
enum { HEADING_COLUMNS = 76, CAPTION_COLUMNS = 120 };

typedef struct {
    const Run *run;
    bool one_size;
    GPtrArray *curves;          // those drawn
    GPtrArray *panels, *series; // their labels
    GPtrArray *examples;        // a Case for each series
    size_t left_out;
    double smallest, largest, lowest, highest;
    bool binary_sizes, baseline_incomplete;
    GString *settings, *data;
} Plot;

static bool has_speedup(const Curve *curve)
{
    for (guint i = 0; i < curve->points->len; i++)
        if (curve_point(curve, i)->baseline)
            return true;
    return false;
}

static guint place_of(GPtrArray *labels, const char *label)
{
    guint place = labels->len;
    g_ptr_array_find(labels, label, &place);
    return place;
}

static const char *panel_label(const Plot *plot, const Curve *curve)
{
    return run_group_label(plot->run, &curve->example->point, NULL);
}

// A curve takes the best block and grid at each size; a bar is one case.
static const char *series_label(const Plot *plot, const Curve *curve)
{
    return plot->one_size ? label_case(curve->example) : label_series(curve->example);
}

static void add_curve(Plot *plot, const Curve *curve)
{
    guint panel = place_of(plot->panels, panel_label(plot, curve));
    guint series = place_of(plot->series, series_label(plot, curve));
    if (panel >= MAX_PANELS || series >= (plot->one_size ? MAX_BARS : MAX_CURVES)) {
        plot->left_out++;
        return;
    }
    if (panel == plot->panels->len)
        g_ptr_array_add(plot->panels, (char *)panel_label(plot, curve));
    if (series == plot->series->len) {
        g_ptr_array_add(plot->series, (char *)series_label(plot, curve));
        g_ptr_array_add(plot->examples, (Case *)curve->example);
    }
    g_ptr_array_add(plot->curves, (Curve *)curve);
}

// Against the best CPU case, the CPU's own curves lie at 1 or under it and answer nothing.
static void choose_curves(Plot *plot, const GPtrArray *all, bool against_best)
{
    // A baseline's bar gives its time, but a parameter's baseline would fill whole panels.
    bool shows_baselines = plot->one_size && plot->run->baseline.kind != BASELINE_PARAM;
    bool only_gpu = !plot->one_size && against_best;
    for (guint i = 0; i < all->len; i++) {
        const Curve *curve = all->pdata[i];
        if (shows_baselines
                ? has_speedup(curve)
                : curve_compares(curve) && !(only_gpu && curve->example->device == GX_CPU))
            add_curve(plot, curve);
    }
    bool only_baselines = plot->curves->len == 0;
    for (guint i = 0; only_baselines && i < all->len; i++)
        if (has_speedup(all->pdata[i]))
            add_curve(plot, all->pdata[i]);
}

static void write_point(Plot *plot, const CurvePoint *point, guint series)
{
    Interval speedup = estimate_interval(&point->speedup, CONFIDENCE);
    double lo = fmin(speedup.lo, speedup.value); // one round gives no interval
    double hi = fmax(speedup.hi, speedup.value);
    plot->smallest = fmin(plot->smallest, (double)point->size);
    plot->largest = fmax(plot->largest, (double)point->size);
    plot->lowest = fmin(plot->lowest, fmax(lo, speedup.value / WIDEST_BAND));
    plot->highest = fmax(plot->highest, fmin(hi, speedup.value * WIDEST_BAND));
    plot->baseline_incomplete |= point->baseline_incomplete;
    plot->binary_sizes |= point->size >= 64 && (point->size & (point->size - 1)) == 0;
    g_string_append_printf(plot->data, "%s %.6g %.6g %.6g %u \"%s×, %s\"\n",
                           label_exact((double)point->size).text, speedup.value, lo, hi, series + 1,
                           label_rounded(speedup.value).text,
                           label_seconds(exp(point->time.mean)).text);
}

// One blank line breaks a curve where a size is missing, and two end it.
static void write_curve(Plot *plot, const Curve *curve)
{
    guint series = place_of(plot->series, series_label(plot, curve));
    bool written = false;
    bool in_gap = false;
    g_string_append_printf(plot->data, "# %s: %s\n",
                           text_one_line(label_group(plot->run, &curve->example->point)),
                           text_one_line(series_label(plot, curve)));
    for (guint i = 0; i < curve->points->len; i++) {
        const CurvePoint *point = curve_point(curve, i);
        if (point->baseline) {
            g_string_append(plot->data, written && in_gap ? "\n" : "");
            write_point(plot, point, series);
            written = true;
        }
        in_gap = !point->baseline;
    }
    g_string_append(plot->data, "\n\n");
}

static void set_texts(Plot *plot, const char *name, const GPtrArray *texts)
{
    g_string_append_printf(plot->settings, "array %s[%u]\n", name, texts->len);
    for (guint i = 0; i < texts->len; i++)
        g_string_append_printf(plot->settings, "%s[%u] = %s\n", name, i + 1,
                               gnuplot_quote(texts->pdata[i]));
}

// Each panel's curves are together in the data file.
static void write_curves(Plot *plot)
{
    guint written = 0;
    g_string_append(plot->data, "# size, speedup, its 95% interval, series, label\n");
    g_string_append_printf(plot->settings,
                           "array first_curve[%u]\narray curve_series[%u]\nfirst_curve[1] = 1\n",
                           plot->panels->len + 1, plot->curves->len);
    for (guint panel = 0; panel < plot->panels->len; panel++) {
        for (guint i = 0; i < plot->curves->len; i++) {
            const Curve *curve = plot->curves->pdata[i];
            if (panel_label(plot, curve) != plot->panels->pdata[panel])
                continue;
            write_curve(plot, curve);
            g_string_append_printf(plot->settings, "curve_series[%u] = %u\n", ++written,
                                   place_of(plot->series, series_label(plot, curve)) + 1);
        }
        g_string_append_printf(plot->settings, "first_curve[%u] = %u\n", panel + 2, written + 1);
    }
}

// With several modes a colour is a mode and a marker is a variant; otherwise both are the variant.
static void set_styles(Plot *plot)
{
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    unsigned modes = 0;
    for (guint i = 0; i < plot->examples->len; i++)
        modes |= 1U << ((const Case *)plot->examples->pdata[i])->mode;
    unsigned gpu_modes = modes >> MODE_RESIDENT;
    bool by_mode = __builtin_popcount(gpu_modes) > 1;
    g_string_append_printf(plot->settings, "modes = %d\n", MAX(__builtin_popcount(gpu_modes), 1));
    g_string_append_printf(plot->settings, "array series_colour[%u]\narray series_shape[%u]\n",
                           plot->series->len, plot->series->len);
    for (guint i = 0; i < plot->examples->len; i++) {
        const Case *item = plot->examples->pdata[i];
        const char *variant = text_format("%s %u", case_variant_name(item), item->threads);
        guint shape = place_of(variants, variant);
        if (shape == variants->len)
            g_ptr_array_add(variants, (char *)variant);
        guint mode_colour = item->mode == MODE_CPU ? MODE_PAGEABLE + 1 : item->mode;
        g_string_append_printf(plot->settings, "series_colour[%u] = %u; series_shape[%u] = %u\n",
                               i + 1, by_mode ? mode_colour : shape + 1, i + 1, shape + 1);
    }
}

// A plot travels without its answer, so it carries the warnings too.
static const char *describe_warnings(const Plot *plot)
{
    size_t failed = 0;
    const char *reason = NULL;
    for (size_t i = 0; i < plot->run->cases->len; i++)
        failed += status_is_failure(case_status(plot->run, i, &reason));
    const char *warnings = plot->run->state == RUN_FINISHED ? NULL : "the run did not finish";
    if (failed > 0)
        warnings = text_add_word(
            warnings, "; ",
            text_format("%zu failed case%s not drawn", failed, failed == 1 ? " is" : "s are"));
    if (plot->baseline_incomplete)
        warnings = text_add_word(warnings, "; ",
                                 "the baseline lost a candidate, so speedups may be too high");
    if (plot->left_out > 0)
        warnings = text_add_word(warnings, "; ",
                                 text_format("%zu more series are in results.csv", plot->left_out));
    return warnings;
}

static void add_wrapped(GPtrArray *lines, const char *text, glong columns)
{
    g_auto(GStrv) words = g_strsplit(text ? text_one_line(text) : "", " ", -1);
    const char *line = NULL;
    for (char **word = words; *word; word++) {
        if (line && g_utf8_strlen(line, -1) + 1 + g_utf8_strlen(*word, -1) > columns)
            g_ptr_array_add(lines, (char *)g_steal_pointer(&line));
        line = line ? text_format("%s %s", line, *word) : text_keep(*word);
    }
    if (line)
        g_ptr_array_add(lines, (char *)line);
}

static void set_words(Plot *plot)
{
    const Run *run = plot->run;
    const char *fixed = label_fixed_params(run);
    const char *subject = *fixed ? text_format("%s, %s", run->workload, fixed) : run->workload;
    if (plot->one_size)
        subject = text_format("%s, size %s", subject, label_count((uint64_t)plot->largest).text);
    g_autoptr(GPtrArray) heading = g_ptr_array_new();
    g_autoptr(GPtrArray) caption = g_ptr_array_new();
    add_wrapped(heading, run->title, HEADING_COLUMNS);
    add_wrapped(caption, machine_label(&run->machine), CAPTION_COLUMNS);
    add_wrapped(caption, text_format("%s; %s", subject, label_method(run)), CAPTION_COLUMNS);
    add_wrapped(caption, describe_warnings(plot), CAPTION_COLUMNS);
    g_string_append_printf(
        plot->settings, "speedup_label = %s\n",
        gnuplot_quote(text_format("speedup over %s", baseline_label(&run->baseline))));
    set_texts(plot, "heading", heading);
    set_texts(plot, "caption", caption);
    set_texts(plot, "panel_label", plot->panels);
    set_texts(plot, "series_label", plot->series);
}

static void set_axis(Plot *plot, const char *axis, Ticks ticks)
{
    g_string_append_printf(plot->settings,
                           "set logscale %s\n%s_low = %.6g; %s_high = %.6g\nset %stics (%s)\n",
                           axis, axis, ticks.low, axis, ticks.high, axis, ticks.list);
}

bool speedup_plot(const char *folder, const Analysis *analysis, bool *drawn, GError **error)
{
    const Run *run = analysis->run;
    bool one_size = run_has_one_size(run);
    const GPtrArray *all = analysis->curves[one_size ? BY_SERIES : BY_VARIANT];
    g_autoptr(GPtrArray) curves = g_ptr_array_new();
    g_autoptr(GPtrArray) panels = g_ptr_array_new();
    g_autoptr(GPtrArray) series = g_ptr_array_new();
    g_autoptr(GPtrArray) examples = g_ptr_array_new();
    g_autoptr(GString) settings = g_string_new("");
    g_autoptr(GString) data = g_string_new("");
    Plot plot = {run,
                 one_size,
                 curves,
                 panels,
                 series,
                 examples,
                 .smallest = INFINITY,
                 .lowest = INFINITY,
                 .settings = settings,
                 .data = data};
    choose_curves(&plot, all, analysis_headline(analysis) == BY_MODE);
    *drawn = curves->len > 0;
    if (!*drawn)
        return true;
    write_curves(&plot);
    plot.one_size = plot.smallest == plot.largest; // the others may all have been skipped
    set_words(&plot);
    set_styles(&plot);
    set_axis(&plot, plot.one_size ? "x" : "y", ticks_for_speedups(plot.lowest, plot.highest));
    if (!plot.one_size)
        set_axis(&plot, "x", ticks_for_sizes(plot.smallest, plot.largest, plot.binary_sizes));
    return gnuplot_draw(folder, "speedup", settings->str,
                        plot.one_size ? plot_script_bars : plot_script_curves, data->str, error);
}
