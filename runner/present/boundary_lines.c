#include "present/boundary_lines.h"

#include <math.h>

#include "analyse/baseline.h"
#include "analyse/irregular.h"
#include "analyse/maps.h"
#include "analyse/standing.h"
#include "base/text.h"
#include "present/irregular_lines.h"
#include "present/labels.h"
#include "present/lines.h"
#include "present/phrases.h"

enum { MAX_MAPS = 12, MAX_STRETCHES = 6, FEWEST_ON_A_LAW = 3 }; // boundary.csv has the rest
#define STEADY_PRODUCT 2.0 // a product that varies less along the boundary is worth a line; a guess

typedef struct {
    GArray *lines;
    const Analysis *analysis;
    const Maps *maps;
    const Map *map;
    bool by_side;
    int along;
    const char *label; // until the finding's first line has taken it
} Telling;

static void say(Telling *telling, const char *text)
{
    if (text && telling->label && telling->by_side)
        text = text_format("%s; %s", phrase_mode(telling->map->example->mode), text);
    lines_add(telling->lines, telling->label ? LINE_FINDING : LINE_DETAIL, telling->label, text);
    telling->label = text ? NULL : telling->label;
}

static const Axis *axis_along(const Telling *telling)
{
    return &telling->maps->axes.each[telling->along];
}

static const Axis *other_axis(const Telling *telling)
{
    return &telling->maps->axes.each[!telling->along];
}

static const char *setting_text(const Axis *axis, double value)
{
    return text_format("%s = %s", axis->name, label_axis_value(axis, value));
}

static const MapLine *line_at(const Telling *telling, guint index)
{
    return map_line(telling->map, telling->along, index);
}

static const char *verdict_of(const Telling *telling, const MapLine *line)
{
    return phrase_verdict_along(line->curve, axis_along(telling), telling->by_side);
}

static const Crossing *first_crossing(const MapLine *line)
{
    return curve_crossing(line->curve, 0);
}

// Neighbouring lines share a sentence if it is the same for each, or differs only in the crossing.
static bool are_alike(const Telling *telling, const MapLine *first, const MapLine *other)
{
    if (curve_crosses_plainly(first->curve) && curve_crosses_plainly(other->curve))
        return first_crossing(first)->verdict == first_crossing(other)->verdict &&
               curve_needs_round_sizes(first->curve) == curve_needs_round_sizes(other->curve);
    return g_str_equal(verdict_of(telling, first), verdict_of(telling, other));
}

// A GArray of guint: where each stretch of lines that are alike ends.
static GArray *stretch_ends(const Telling *telling)
{
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(guint));
    guint count = telling->map->lines[telling->along]->len;
    for (guint end = 1; end <= count; end++)
        if (end == count || !are_alike(telling, line_at(telling, end - 1), line_at(telling, end)))
            g_array_append_val(ends, end);
    return ends;
}

static const char *crossing_at(const Telling *telling, const MapLine *line)
{
    return text_format("%s at %s", label_axis_crossing(axis_along(telling), first_crossing(line)),
                       setting_text(other_axis(telling), line->at));
}

// Of several crossings the lowest and the highest are named, so the others lie between.
static void tell_stretch(Telling *telling, guint begin, guint end)
{
    const MapLine *first = line_at(telling, begin);
    const MapLine *lowest = first;
    const MapLine *highest = first;
    for (const MapLine *line = first; line < first + (end - begin); line++) {
        double size = first_crossing(line)->size.value;
        lowest = size < first_crossing(lowest)->size.value ? line : lowest;
        highest = size > first_crossing(highest)->size.value ? line : highest;
    }
    const char *where = setting_text(other_axis(telling), first->at);
    if (end - begin > 1)
        where = text_format("%s to %s", where,
                            label_axis_value(other_axis(telling), line_at(telling, end - 1)->at));
    if (lowest == highest || !curve_crosses_plainly(first->curve)) {
        say(telling, text_format("%s: %s", where, verdict_of(telling, first)));
        return;
    }
    say(telling,
        text_format("%s: %s%s from %s,", where,
                    curve_needs_round_sizes(first->curve) ? "at round sizes, " : "",
                    phrase_outcome(first_crossing(first)->verdict == WINS_FROM, telling->by_side),
                    crossing_at(telling, MIN(lowest, highest))));
    say(telling, text_format("  %s to %s", lowest < highest ? "rising" : "falling",
                             crossing_at(telling, MAX(lowest, highest))));
}

static void tell_stretches(Telling *telling)
{
    g_autoptr(GArray) ends = stretch_ends(telling);
    guint count = telling->map->lines[telling->along]->len;
    guint begin = 0;
    for (guint i = 0; i < MIN(ends->len, MAX_STRETCHES); i++) {
        tell_stretch(telling, begin, g_array_index(ends, guint, i));
        begin = g_array_index(ends, guint, i);
    }
    if (begin < count)
        say(telling,
            text_format(
                "%s of %s in boundary.csv",
                count - begin > 1 ? text_format("%u more values", count - begin) : "1 more value",
                text_format("%s %s", other_axis(telling)->name, count - begin > 1 ? "are" : "is")));
}

// The rows tell the story, unless the boundary runs between them and so only columns cross it.
static int telling_axis(const GArray *boundary)
{
    guint counts[2] = {0};
    for (guint i = 0; i < boundary->len; i++)
        counts[g_array_index(boundary, BoundaryPoint, i).along]++;
    return counts[UP] > 2 * counts[ACROSS] ? UP : ACROSS;
}

// Where both axes multiply the work, their product is often all that matters.
static const char *product_text(const Telling *telling, const GArray *boundary)
{
    const Axis *axes = telling->maps->axes.each;
    double least = INFINITY;
    double most = 0;
    guint count = 0;
    for (guint i = 0; i < boundary->len; i++) {
        const BoundaryPoint *point = &g_array_index(boundary, BoundaryPoint, i);
        if (point->crossing->verdict != g_array_index(boundary, BoundaryPoint, 0).crossing->verdict)
            return NULL;
        if (point->is_implied)
            continue;
        least = fmin(least, point->value.lo * point->line->at);
        most = fmax(most, point->value.hi * point->line->at);
        count++;
    }
    bool is_steady = axis_is_log(&axes[ACROSS]) && axis_is_log(&axes[UP]) &&
                     count >= FEWEST_ON_A_LAW && most < STEADY_PRODUCT * least;
    for (int along = ACROSS; along <= UP; along++) // or any product would be steady
        is_steady &= axis_high(&axes[along]) > STEADY_PRODUCT * axis_low(&axes[along]);
    if (!is_steady)
        return NULL;
    Label from = notation_about(NOTATION_DECIMAL, least);
    Label to = notation_about(NOTATION_DECIMAL, most);
    return text_format("along the boundary, %s × %s stays %s", axes[ACROSS].name, axes[UP].name,
                       g_str_equal(from.text, to.text)
                           ? text_format("at %s", to.text)
                           : text_format("between %s and %s", from.text, to.text));
}

static const char *time_by(const Telling *telling, const Case *item, const char *name)
{
    const Analysis *analysis = telling->analysis;
    double time_s = analysis_result(analysis, run_index_of(analysis->run, item))->time_s.value;
    return text_format("%s by %s", label_seconds(time_s).text, name);
}

static void tell_best(Telling *telling)
{
    const MapCell *best = NULL;
    for (guint i = 0; i < telling->map->cells->len; i++) {
        const CurvePoint *point = map_cell(telling->map, i)->point;
        if (point->baseline && !point->is_baseline &&
            (!best || point->speedup.mean > best->point->speedup.mean))
            best = map_cell(telling->map, i);
    }
    if (!best)
        return;
    const Axis *axes = telling->maps->axes.each;
    const Case *winner = run_case(telling->analysis->run, best->point->winner);
    const char *name = case_variant_name(winner);
    say(telling, text_format("at best %s, at %s and %s:", label_speedup(&best->point->speedup),
                             setting_text(&axes[ACROSS], best->at[ACROSS]),
                             setting_text(&axes[UP], best->at[UP])));
    say(telling,
        text_format(
            "  %s against %s",
            time_by(telling, winner,
                    winner->swept ? text_format("%s (%s)", name, winner->swept_label) : name),
            time_by(telling, best->point->baseline, label_series(best->point->baseline))));
    const char *cause = mode_is_first_call(winner->mode)
                            ? phrase_parts(analysis_result(telling->analysis, best->point->winner))
                            : phrase_cause(telling->analysis, best->curve);
    const char *break_even =
        phrase_break_even(analysis_result(telling->analysis, best->point->winner));
    say(telling, cause ? text_format("  %s", cause) : NULL);
    say(telling, break_even ? text_format("  %s", break_even) : NULL);
}

// One row stands for any others whose irregular sizes are off their curves.
static void tell_irregular(Telling *telling)
{
    for (guint i = telling->map->lines[ACROSS]->len; i-- > 0;) {
        const MapLine *row = map_line(telling->map, ACROSS, i);
        const char *phrase = irregular_phrase(row->curve);
        if (phrase) {
            say(telling, text_format("%s: %s", setting_text(&telling->maps->axes.each[UP], row->at),
                                     phrase));
            return;
        }
    }
}

static void tell_map(Telling telling)
{
    g_autoptr(GArray) boundary = map_boundary(telling.maps, telling.map);
    telling.along = telling_axis(boundary);
    tell_stretches(&telling);
    tell_irregular(&telling);
    say(&telling, product_text(&telling, boundary));
    tell_best(&telling);
}

bool boundary_lines_add(GArray *lines, const Analysis *analysis)
{
    const Run *run = analysis->run;
    bool by_side = analysis_headline(analysis) == BY_MODE;
    g_auto(Maps) maps = maps_of(analysis);
    for (guint i = 0; i < MIN(maps.each->len, MAX_MAPS); i++) {
        const Map *map = maps_at(&maps, i);
        if (i == 0 || map->others != map[-1].others)
            lines_say(lines, LINE_HEADING, "%s, over %s and %s: %s against %s",
                      text_add_word(run->workload, ", ", *map->others ? map->others : NULL),
                      maps.axes.each[ACROSS].name, maps.axes.each[UP].name,
                      by_side ? "the best GPU case" : "speedups", baseline_label(&run->baseline));
        tell_map((Telling){lines, analysis, &maps, map, by_side,
                           .label = by_side ? mode_names[map->example->mode]
                                            : label_series(map->example)});
    }
    if (maps.each->len > MAX_MAPS)
        lines_say(lines, LINE_CONTEXT, "%u more maps are in boundary.csv.",
                  maps.each->len - MAX_MAPS);
    return maps.each->len > 0;
}
