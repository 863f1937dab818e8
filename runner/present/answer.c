#include "present/answer.h"

#include <math.h>

#include "analyse/baseline.h"
#include "base/text.h"
#include "base/units.h"
#include "present/advice.h"
#include "present/best_setting.h"
#include "present/boundary_lines.h"
#include "present/curve_groups.h"
#include "present/fastest.h"
#include "present/inside.h"
#include "present/irregular_lines.h"
#include "present/joules.h"
#include "present/labels.h"
#include "present/notes.h"
#include "present/phrases.h"
#include "present/program_lines.h"
#include "present/steadiness.h"

enum { MAX_GROUPS = 50, MAX_FINDINGS = 64 }; // the tables have the rest

typedef struct {
    const Analysis *analysis;
    GArray *lines;
    bool by_side;
    GHashTable *said; // figures from a trace, which several modes may share
} Answer;

static const char *times_text(const Answer *answer, const CurvePoint *point)
{
    const Case *winner = run_case(answer->analysis->run, point->winner);
    size_t baseline = run_index_of(answer->analysis->run, point->baseline);
    double own_s = analysis_result(answer->analysis, point->winner)->time_s.value;
    const char *own = text_keep(label_seconds(own_s).text);
    if (point->is_baseline)
        return text_format("%s at %s", own, label_size(&winner->point).text);
    const char *other =
        text_keep(label_seconds(analysis_result(answer->analysis, baseline)->time_s.value).text);
    if (answer->by_side)
        own = text_format("%s by %s", own, case_variant_name(winner));
    if (winner->swept)
        own = text_format("%s (%s)", own, winner->swept_label);
    if (answer->by_side)
        other = text_format("%s by %s", other, label_series(point->baseline));
    return text_format("%s at %s: %s against %s", label_speedup(&point->speedup),
                       label_size(&winner->point).text, own, other);
}

static void add_cause(const Answer *answer, const Curve *curve)
{
    const Result *telling = inside_telling_result(answer->analysis, curve);
    const char *figures = inside_figures(telling, &answer->analysis->run->machine);
    lines_add(answer->lines, LINE_DETAIL, NULL, phrase_cause(answer->analysis, curve));
    if (figures && g_hash_table_add(answer->said, (Trace *)telling->trace))
        lines_add(answer->lines, LINE_DETAIL, NULL, figures);
}

static const char *verdict_text(const Answer *answer, const Curve *curve)
{
    const char *verdict = phrase_verdict(curve, answer->by_side);
    return answer->by_side ? text_format("%s: %s", phrase_mode(curve->example->mode), verdict)
                           : verdict;
}

// Beside a table of both sides' times, only one mode's cause is needed: that of `is_telling`.
static void add_curve(const Answer *answer, const Curve *curve, bool is_telling)
{
    const CurvePoint *largest = curve_last_measured(curve);
    const CurvePoint *point = curve_last_compared(curve);
    const char *label =
        answer->by_side ? mode_names[curve->example->mode] : label_series(curve->example);
    Label time = label_seconds(exp(largest->time.mean));
    if (!curve_compares(curve)) {
        lines_add(answer->lines, LINE_FINDING, label,
                  text_format("%s; %s at %s",
                              largest->is_baseline ? "the baseline" : "no baseline to compare with",
                              time.text, label_size_on(curve, largest->size).text));
        if (curve->example->mode == MODE_PROGRAM)
            program_lines_add(answer->lines, answer->analysis, curve);
        else if (cause_is_inside(analysis_result(answer->analysis, largest->winner)->cause.kind))
            add_cause(answer, curve);
        return;
    }
    const Result *result = analysis_result(answer->analysis, point->winner);
    lines_add(answer->lines, LINE_FINDING, label, verdict_text(answer, curve));
    lines_add(answer->lines, LINE_DETAIL, NULL, irregular_phrase(curve));
    lines_add(answer->lines, LINE_DETAIL, NULL, steadiness_tie(curve));
    if (answer->by_side)
        lines_add_extra(answer->lines, LINE_DETAIL, times_text(answer, point));
    else
        lines_add(answer->lines, LINE_DETAIL, NULL, times_text(answer, point));
    program_lines_add(answer->lines, answer->analysis, curve);
    if (mode_is_first_call(result->item.mode)) {
        lines_add(answer->lines, LINE_DETAIL, NULL, phrase_parts(result));
        lines_add(answer->lines, LINE_DETAIL, NULL, phrase_break_even(result));
    } else {
        guint cause = answer->lines->len;
        add_cause(answer, curve);
        if (!is_telling)
            lines_mark_extra(answer->lines, cause);
        lines_add_extra(answer->lines, LINE_DETAIL, phrase_break_even(result));
    }
    if (largest != point)
        lines_say(answer->lines, LINE_DETAIL, "%s at %s, where there is no baseline", time.text,
                  label_size_on(curve, largest->size).text);
}

// A variant that stops early is never the best, but as a pitfall it may be what the question is
// about.
static void add_outrun_variants(const Answer *answer, const Group *group, const Curve *best)
{
    for (guint i = 0; i < group->curves[BY_VARIANT]->len; i++) {
        const Curve *curve = group->curves[BY_VARIANT]->pdata[i];
        const CurvePoint *last = curve_last_measured(curve);
        if (curve->example->device == GX_GPU && curve->example->mode == best->example->mode &&
            last->baseline && last->size < curve_last_measured(best)->size)
            lines_say(answer->lines, LINE_DETAIL, "%s stops at %s: %s, %s",
                      case_variant_name(curve->example), label_size_on(curve, last->size).text,
                      label_seconds(exp(last->time.mean)).text, label_speedup(&last->speedup));
    }
}

static void add_single_size(const Answer *answer, const Curve *curve)
{
    const CurvePoint *point = curve_last_measured(curve);
    const Result *result = analysis_result(answer->analysis, point->winner);
    g_autoptr(GString) text = g_string_new(label_seconds(result->time_s.value).text);
    if (point->baseline)
        g_string_append_printf(
            text, ", %s", point->is_baseline ? "the baseline" : label_speedup(&point->speedup));
    if (mode_is_resident(result->item.mode) && isfinite(result->device_time_s))
        g_string_append_printf(text, "; %s on the device%s",
                               label_seconds(result->device_time_s).text,
                               label_rate(&result->item.point, result->device_time_s));
    lines_add(answer->lines, LINE_FINDING,
              result->item.space ? label_series(&result->item) : label_case(&result->item),
              text->str);
    program_lines_add(answer->lines, answer->analysis, curve);
    if (mode_is_first_call(result->item.mode))
        lines_add(answer->lines, LINE_DETAIL, NULL, phrase_parts(result));
    else if ((!mode_is_resident(result->item.mode) || cause_is_inside(result->cause.kind) ||
              (result->cause.kind && result->speedup.value < 1)) &&
             result->rank <= RANK_BEST)
        add_cause(answer, curve);
    lines_add(answer->lines, LINE_DETAIL, NULL, phrase_break_even(result));
}

// Each side's quickest warm case, at the largest size that the side reached.
static void add_ceilings(const Answer *answer, const Group *group)
{
    const Result *best[2] = {NULL, NULL};
    for (guint i = 0; i < group->curves[BY_MODE]->len; i++) {
        const Curve *curve = group->curves[BY_MODE]->pdata[i];
        const Result *result =
            analysis_result(answer->analysis, curve_last_measured(curve)->winner);
        const Result **side = &best[result->item.device];
        if (!*side || mode_is_leaner(result->item.mode, (*side)->item.mode))
            *side = result;
    }
    LineKind kind = LINE_FINDING;
    guint from = answer->lines->len;
    for (int device = GX_GPU; device >= GX_CPU; device--) {
        const Result *result = best[device];
        if (!result || !label_share(result))
            continue;
        lines_add(answer->lines, kind, kind == LINE_FINDING ? "ceilings" : NULL,
                  text_format("at %s, %s reaches %s", label_size(&result->item.point).text,
                              case_variant_name(&result->item), label_share(result)));
        kind = LINE_DETAIL;
    }
    lines_mark_extra(answer->lines, from);
}

// The warm mode whose cause answers "why is my GPU slower?": the leanest that loses at its largest
// size, or whose time goes on something inside its call. If none does, it is the leanest.
static const Curve *telling_curve(const Answer *answer, const GPtrArray *curves)
{
    const Curve *leanest[2] = {NULL, NULL}; // of the others, and of those
    for (guint i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        if (curve->example->device != GX_GPU || !curve_compares(curve) ||
            mode_is_first_call(curve->example->mode))
            continue;
        Cause cause = inside_telling_result(answer->analysis, curve)->cause;
        const Curve **its =
            &leanest[curve_last_compared(curve)->speedup.mean < 0 || cause_is_inside(cause.kind)];
        if (!*its || mode_is_leaner(curve->example->mode, (*its)->example->mode))
            *its = curve;
    }
    return leanest[1] ? leanest[1] : leanest[0];
}

// The point is chosen by its interval's lower end, so that a noisy one cannot win by luck.
static void add_best_speedup(const Answer *answer, const GPtrArray *curves)
{
    const CurvePoint *best = NULL;
    double best_low = 0;
    for (guint i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        for (guint j = 0; j < curve->points->len; j++) {
            const CurvePoint *point = curve_point(curve, j);
            if (!point->baseline || point->is_baseline || !estimate_has_interval(&point->speedup) ||
                (answer->by_side && curve->example->device != GX_GPU))
                continue;
            double low = estimate_interval(&point->speedup, CONFIDENCE).lo;
            best = low > best_low ? point : best;
            best_low = fmax(best_low, low);
        }
    }
    const Case *winner = best ? run_case(answer->analysis->run, best->winner) : NULL;
    if (winner && (answer->by_side || best_low > 1))
        lines_add(answer->lines, LINE_FINDING, "best",
                  text_format("%s at %s: %s against %s", label_speedup(&best->speedup),
                              label_size(&winner->point).text, label_case(winner),
                              label_series(best->baseline)));
}

// Whether the series is a setting that went out in the heats, which the answer leaves out.
static bool is_out(const Answer *answer, const Curve *series)
{
    const Result *result = analysis_result(answer->analysis, curve_last_measured(series)->winner);
    return flags_have(result->flags, FLAG_HEATS_ONLY) && result->rank != RANK_BEST;
}

static bool *curves_with_room(const Run *run, const GPtrArray *curves)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(LinePoint));
    for (guint i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        for (guint j = 0; j < curve->points->len; j++) {
            const CurvePoint *point = curve_point(curve, j);
            if (point->is_measured)
                g_array_append_vals(
                    points,
                    &(LinePoint){i, (double)point->size, run_case(run, point->winner), point}, 1);
        }
    }
    return fastest_lines(points, curves->len, MAX_FINDINGS);
}

static void add_group(const Answer *answer, const Group *group, bool one_size)
{
    const Run *run = answer->analysis->run;
    const GPtrArray *all =
        group->curves[one_size ? BY_SERIES : analysis_headline(answer->analysis)];
    g_autoptr(GPtrArray) curves = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!one_size || !is_out(answer, all->pdata[i]))
            g_ptr_array_add(curves, all->pdata[i]);
    lines_say(answer->lines, LINE_HEADING, "%s%s%s: %s against %s", group->label,
              one_size ? ", size " : "",
              one_size ? label_size(&((const Curve *)all->pdata[0])->example->point).text : "",
              answer->by_side ? "the best GPU case" : "speedups", baseline_label(&run->baseline));
    g_autofree bool *has_room = curves_with_room(run, curves);
    const Curve *telling = answer->by_side ? telling_curve(answer, curves) : NULL;
    for (guint i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        if (!has_room[i] || (answer->by_side && curve->example->device == GX_CPU))
            continue;
        if (one_size)
            add_single_size(answer, curve);
        else
            add_curve(answer, curve, !answer->by_side || curve == telling);
        if (answer->by_side)
            add_outrun_variants(answer, group, curve);
    }
    guint shown = MIN(curves->len, MAX_FINDINGS);
    if (all->len > shown)
        lines_say(answer->lines, LINE_DETAIL, "%u more are in results.csv", all->len - shown);
    if (!one_size)
        add_best_speedup(answer, curves);
    best_setting_add(answer->lines, answer->analysis, group->curves[BY_SERIES]);
    add_ceilings(answer, group);
    advice_add(answer->lines, answer->analysis, group->label);
    joules_add(answer->lines, answer->analysis, group->label);
}

static double most_work(const Run *run, const Group *group)
{
    double most = 0;
    for (guint i = 0; i < group->curves[BY_SERIES]->len; i++) {
        const CurvePoint *last = curve_last_measured(group->curves[BY_SERIES]->pdata[i]);
        most = fmax(most, point_work(&run_case(run, last->winner)->point));
    }
    return most;
}

static int compare_work(const void *a, const void *b, void *run)
{
    double first = most_work(run, *(const Group *const *)a);
    double second = most_work(run, *(const Group *const *)b);
    return (first > second) - (first < second);
}

// A map has many sets of values, so the one with the most work speaks for them. Advice is only
// tried where the GPU loses, so it may come from a lighter one.
static void add_heaviest_group(const Answer *answer, GPtrArray *groups)
{
    const Analysis *analysis = answer->analysis;
    bool has_advice = false;
    g_ptr_array_sort_with_data(groups, compare_work, (Run *)analysis->run);
    for (guint i = groups->len; !has_advice && i-- > 0;) {
        const Group *group = groups->pdata[i];
        guint heading = answer->lines->len;
        lines_say(answer->lines, LINE_HEADING, "%s:", group->label);
        if (i + 1 == groups->len) {
            best_setting_add(answer->lines, analysis, group->curves[BY_SERIES]);
            add_ceilings(answer, group);
            joules_add(answer->lines, analysis, group->label);
        }
        guint before_advice = answer->lines->len;
        advice_add(answer->lines, analysis, group->label);
        has_advice = answer->lines->len > before_advice;
        if (answer->lines->len == heading + 1)
            g_array_set_size(answer->lines, heading);
        bool is_needed = false;
        for (guint j = heading + 1; j < answer->lines->len; j++)
            is_needed |= !g_array_index(answer->lines, Line, j).is_extra;
        if (!is_needed)
            lines_mark_extra(answer->lines, heading);
    }
}

static void add_groups(const Answer *answer, const GPtrArray *groups, bool one_size)
{
    for (guint i = 0; i < MIN(groups->len, MAX_GROUPS); i++)
        add_group(answer, groups->pdata[i], one_size);
    if (groups->len > MAX_GROUPS)
        lines_say(answer->lines, LINE_CONTEXT,
                  "%u more sets of parameters are in crossovers.csv and results.csv.",
                  groups->len - MAX_GROUPS);
}

GArray *answer_lines(const Analysis *analysis)
{
    const Run *run = analysis->run;
    bool one_size = run_has_one_size(run);
    g_autoptr(GHashTable) said = g_hash_table_new(NULL, NULL);
    Answer answer = {analysis, g_array_new(FALSE, FALSE, sizeof(Line)),
                     !one_size && analysis_headline(analysis) == BY_MODE, said};
    g_autoptr(GPtrArray) groups = curve_groups(analysis);
    if (boundary_lines_add(answer.lines, analysis))
        add_heaviest_group(&answer, groups);
    else
        add_groups(&answer, groups, one_size);
    lines_say(answer.lines, LINE_CONTEXT, "On %s.", machine_label(&run->machine));
    lines_add_extra(answer.lines, LINE_CONTEXT, text_format("Method: %s.", label_method(run)));
    lines_add_extra(answer.lines, LINE_CONTEXT, steadiness_note(analysis));
    notes_add(answer.lines, analysis);
    return answer.lines;
}
