#include "present/answer.h"

#include <math.h>

#include "analyse/baseline.h"
#include "analyse/results.h"
#include "base/text.h"
#include "base/units.h"
#include "present/labels.h"
#include "present/notes.h"

enum { MODE_COLUMNS = 8 };

static const CurvePoint *last_measured(const Curve *curve)
{
    for (size_t i = curve->points->len; i-- > 0;)
        if (curve_point(curve, i)->is_measured)
            return curve_point(curve, i);
    return NULL;
}

static const char *describe_span(const Curve *curve, size_t first, size_t last)
{
    Label from = label_count(curve_point(curve, first)->size);
    Label to = label_count(curve_point(curve, last)->size);
    if (first == last)
        return text_format("at %s", from.text);
    if (last - first + 1 == curve->points->len)
        return "at every size";
    return text_format("from %s to %s", from.text, to.text);
}

// Only measured sizes are named: nothing is said of those between or beyond them.
static void print_verdicts(FILE *out, const Curve *curve, bool by_side)
{
    static const char *const words[2][4] = {{NULL, "slower", "unclear", "faster"},
                                            {NULL, "CPU wins", "unclear", "GPU wins"}};
    const char *separator = "";
    for (size_t first = 0, end = 0; first < curve->points->len; first = end) {
        Verdict verdict = curve_verdict(curve, first);
        for (end = first + 1; end < curve->points->len && curve_verdict(curve, end) == verdict;)
            end++;
        if (verdict == VERDICT_NONE)
            continue;
        fprintf(out, "%s%s %s", separator, words[by_side][verdict],
                describe_span(curve, first, end - 1));
        separator = ", ";
    }
}

static void print_curve(FILE *out, const GArray *results, const Curve *curve, bool by_side,
                        int width)
{
    size_t last = curve->points->len - 1;
    while (!curve_point(curve, last)->baseline)
        last--;
    const CurvePoint *point = curve_point(curve, last);
    const Result *result = &g_array_index(results, Result, point->winner);

    fprintf(out, "  %-*s  ", width,
            by_side ? mode_names[curve->example->mode]
                    : text_one_line(label_series(curve->example)));
    if (point->speedup.count > 1)
        print_verdicts(out, curve, by_side);
    else
        fputs("no verdict from one round", out);
    fprintf(out, "\n  %-*s  %s at %s: %s", width, "", label_speedup(&point->speedup),
            label_count(point->size).text, label_seconds(exp(point->time.mean)).text);
    if (by_side || result->item.launch)
        fprintf(out, " by %s", text_one_line(case_variant_name(&result->item)));
    if (result->item.launch)
        fprintf(out, " (%s)", text_one_line(result->item.launch));
    fprintf(out, " against %s", label_seconds(exp(point->time.mean + point->speedup.mean)).text);
    if (by_side)
        fprintf(out, " by %s", text_one_line(label_series(point->baseline)));
    if (result->break_even_calls > 1)
        fprintf(out, "\n  %-*s  pays there from %.0f calls on one upload", width, "",
                result->break_even_calls);
    const CurvePoint *largest = last_measured(curve);
    if (largest != point)
        fprintf(out, "\n  %-*s  %s at %s, where there is no baseline", width, "",
                label_seconds(exp(largest->time.mean)).text, label_count(largest->size).text);
    fputc('\n', out);
}

static void print_rate(FILE *out, const Point *point, double time_s)
{
    if (isfinite(point->flops))
        fprintf(out, " (%s GFLOP/s)", label_rounded(point->flops / time_s / 1e9).text);
    else if (point->bytes >= point->items) // or else it hardly touches memory
        fprintf(out, " (%s GB/s)", label_rounded(point->bytes / time_s / 1e9).text);
}

static void print_single_size(FILE *out, const Result *result, const CurvePoint *point, int width)
{
    Label time = label_seconds(result->time_s.value);
    fprintf(out, "  %-*s %*s%s", width, label_case(&result->item),
            8 - (int)g_utf8_strlen(time.text, -1), "", time.text);
    if (point->is_baseline)
        fputs("   the baseline", out);
    else if (point->baseline)
        fprintf(out, "   %s", label_speedup(&point->speedup));
    if (result->item.mode == MODE_RESIDENT && isfinite(result->device_time_s)) {
        fprintf(out, "; %s on the device", label_seconds(result->device_time_s).text);
        print_rate(out, &result->item.point, result->device_time_s);
    }
    fputc('\n', out);
}

static int widest_label(const GPtrArray *curves, const char *(*label_of)(const Case *))
{
    glong width = 0;
    for (guint i = 0; i < curves->len; i++)
        width = MAX(width, g_utf8_strlen(label_of(((const Curve *)curves->pdata[i])->example), -1));
    return (int)width;
}

// A variant that stops early is never the best, but as a pitfall it may be what the question is
// about.
static void print_outrun_variants(FILE *out, const Run *run, const GPtrArray *by_variant,
                                  const Curve *best)
{
    const char *group = label_group(run, &best->example->point);
    for (guint i = 0; i < by_variant->len; i++) {
        const Curve *curve = by_variant->pdata[i];
        const CurvePoint *last =
            curve->example->mode == best->example->mode ? last_measured(curve) : NULL;
        if (last && last->baseline && last->size < last_measured(best)->size &&
            label_group(run, &curve->example->point) == group)
            fprintf(out, "  %-*s  %s stops at %s: %s, %s\n", MODE_COLUMNS, "",
                    text_one_line(case_variant_name(curve->example)), label_count(last->size).text,
                    label_seconds(exp(last->time.mean)).text, label_speedup(&last->speedup));
    }
}

static void print_comparisons(FILE *out, const Run *run, const GArray *results, bool one_size)
{
    g_autoptr(GPtrArray) all = curves_build(run, one_size ? BY_SERIES : BY_VARIANT);
    bool by_side = !one_size && compares_sides(run, all);
    g_autoptr(GPtrArray) curves = by_side ? curves_build(run, BY_MODE) : g_ptr_array_ref(all);
    const char *heading = NULL;
    int width = by_side ? MODE_COLUMNS : widest_label(curves, one_size ? label_case : label_series);
    for (guint i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        const CurvePoint *last = last_measured(curve);
        if (!last || (by_side && curve->example->device == GX_CPU))
            continue;
        const char *group = label_group(run, &curve->example->point);
        if (group != heading)
            fprintf(out, "%s%s%s: %s against %s\n", text_one_line(group), one_size ? ", size " : "",
                    one_size ? label_count(last->size).text : "",
                    by_side ? "the best GPU case" : "speedups",
                    text_one_line(baseline_label(&run->baseline)));
        heading = group;
        if (one_size)
            print_single_size(out, &g_array_index(results, Result, last->winner), last, width);
        else if (curve_compares(curve))
            print_curve(out, results, curve, by_side, width);
        else
            fprintf(out, "  %-*s  %s; %s at %s\n", width,
                    text_one_line(label_series(run_case(run, last->winner))),
                    last->is_baseline ? "the baseline" : "no baseline to compare with",
                    label_seconds(exp(last->time.mean)).text, label_count(last->size).text);
        if (by_side)
            print_outrun_variants(out, run, all, curve);
    }
}

void answer_print(FILE *out, const Run *run, const GArray *results)
{
    bool one_size = run_has_one_size(run);
    print_comparisons(out, run, results, one_size);
    fprintf(out, "On %s; %s.\n", text_one_line(machine_label(&run->machine)), label_method(run));
    if (!one_size && run->rounds > 1)
        fputs("Verdicts use wider intervals, corrected for the number of sizes; more rounds narrow "
              "them.\n",
              out);
    const Ceilings *ceilings = &run->machine.ceilings;
    if (one_size && isfinite(ceilings->gpu_read_bytes_per_s))
        fprintf(out, "The GPU reads at up to %s GB/s, and writes at up to %s.\n",
                label_rounded(ceilings->gpu_read_bytes_per_s / 1e9).text,
                label_rounded(ceilings->gpu_write_bytes_per_s / 1e9).text);
    notes_print(out, run, results);
}
