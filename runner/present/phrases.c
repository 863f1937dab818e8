#include "present/phrases.h"

#include <math.h>

#include "analyse/irregular.h"
#include "analyse/standing.h"
#include "base/text.h"
#include "base/units.h"
#include "present/inside.h"
#include "present/labels.h"

#define NEGLIGIBLE_PART 0.001   // of a first call, which is then not named; a guess
#define LINK_SHOWS_FROM_S 50e-6 // a guess: a shorter transfer is mostly latency

enum { MAX_SPANS_NAMED = 3 };

// How a verdict is worded.
typedef struct {
    bool by_side;
    const Axis *axis;  // for which the curve's sizes stand; or NULL
    Notation notation; // of the sizes
} Wording;

static const char *noun_of(Wording wording)
{
    return wording.axis ? wording.axis->name : "size";
}

static const char *value_text(Wording wording, double size)
{
    return wording.axis ? label_axis_value(wording.axis, axis_from_size(wording.axis, size))
                        : text_keep(notation_exact(wording.notation, size).text);
}

static const char *prefixed_span(Wording wording, const char *prefix, double from, double to)
{
    const char *first = text_format("%s%s", prefix, value_text(wording, from));
    return from == to ? text_format("at %s", first)
                      : text_format("from %s to %s", first, value_text(wording, to));
}

// On a map a bare number could be either axis's.
static const char *prefix_of(Wording wording)
{
    return wording.axis ? text_format("%s = ", wording.axis->name) : "";
}

static const char *span_text(Wording wording, double from, double to)
{
    return prefixed_span(wording, prefix_of(wording), from, to);
}

const char *phrase_mode(Mode mode)
{
    static const char *const words[MODE_COUNT] = {
        [MODE_RESIDENT] = "data starts on the GPU",
        [MODE_PINNED] = "data starts in pinned memory",
        [MODE_PAGEABLE] = "data starts in ordinary memory",
        [MODE_FIRST_CALL] = "one call in a new process",
        [MODE_QUEUED] = "calls are queued with one wait",
        [MODE_GRAPH] = "calls are replayed as a graph",
        [MODE_OVERLAPPED] = "transfers overlap other calls",
        [MODE_MAPPED] = "the GPU works in host memory",
        [MODE_PROGRAM] = "whole runs, from start to exit"};
    return words[mode] ? words[mode] : mode_names[mode];
}

const char *phrase_outcome(bool wins, bool by_side)
{
    static const char *const words[2][2] = {{"slower", "faster"}, {"CPU wins", "GPU wins"}};
    return words[by_side][wins];
}

static const char *standing_text(Standing standing, bool by_side)
{
    static const char *const words[STANDING_COUNT] = {[STANDS_AS_BASELINE] = "the baseline",
                                                      [STANDS_TOO_CLOSE] = "too close to call",
                                                      [STANDS_ON_ONE_ROUND] = "only one round",
                                                      [STANDS_UNCOMPARED] = "not compared"};
    return words[standing] ? words[standing] : phrase_outcome(standing == STANDS_AHEAD, by_side);
}

// "at 1Ki and from 1Mi to 1Gi"
static const char *sizes_that_stand(const GArray *spans, Standing standing, Wording wording)
{
    const char *text = NULL;
    Span all = {standing};
    guint count = 0;
    for (guint i = 0; i < spans->len; i++) {
        const Span *span = &g_array_index(spans, Span, i);
        if (span->standing != standing)
            continue;
        all = (Span){standing, count ? all.from : span->from, span->to, all.sizes + span->sizes};
        if (++count <= MAX_SPANS_NAMED)
            text = text_add_word(text, " and ", span_text(wording, span->from, span->to));
    }
    return count <= MAX_SPANS_NAMED
               ? text
               : text_format("at %u of the %s %s", all.sizes, wording.axis ? "values" : "sizes",
                             span_text(wording, all.from, all.to));
}

// Only measured sizes are named: next to one in doubt, nothing is known of those between.
static const char *spans_text(const GArray *spans, Wording wording)
{
    const char *text = NULL;
    bool is_told[STANDING_COUNT] = {false};
    for (guint i = 0; i < spans->len; i++) {
        Standing standing = g_array_index(spans, Span, i).standing;
        if (!is_told[standing])
            text = text_add_word(text, "; ",
                                 text_format("%s %s", standing_text(standing, wording.by_side),
                                             sizes_that_stand(spans, standing, wording)));
        is_told[standing] = true;
    }
    return text;
}

static const char *at_its_sizes(const Curve *curve, const char *verdict)
{
    return curve_needs_round_sizes(curve) ? text_format("at round sizes, %s", verdict) : verdict;
}

static const char *verdict_without_crossing(const Curve *curve, Wording wording)
{
    g_autoptr(GArray) spans = standings_throughout(curve);
    const Span *only = &g_array_index(spans, Span, 0);
    if (spans->len > 1)
        return at_its_sizes(curve, spans_text(spans, wording));
    const char *words = standing_text(only->standing, wording.by_side);
    if (curve_needs_round_sizes(curve))
        return text_format("%s at the round sizes %s", words,
                           label_span(wording.notation, only->from, only->to));
    if (only->standing == STANDS_TOO_CLOSE)
        return only->sizes > 1 ? text_format("%s at any %s", words, noun_of(wording)) : words;
    return only->sizes > 1 ? text_format("%s at every %s %s", words, noun_of(wording),
                                         prefixed_span(wording, "", only->from, only->to))
                           : text_format("%s %s", words, span_text(wording, only->from, only->to));
}

static bool has_interval_past(const Curve *curve, double size)
{
    for (guint i = 0; i < curve->points->len; i++)
        if ((double)curve_point(curve, i)->size > size &&
            estimate_has_interval(&curve_point(curve, i)->speedup))
            return true;
    return false;
}

static const char *verdict_with_crossings(const Curve *curve, Wording wording)
{
    const char *text = NULL;
    double clear_to = 0;
    for (guint i = 0; i < curve->crossings->len; i++) {
        const Crossing *crossing = curve_crossing(curve, i);
        text = text_add_word(
            text, ", then ",
            text_format("%s from %s",
                        phrase_outcome(crossing->verdict == WINS_FROM, wording.by_side),
                        wording.axis ? label_axis_crossing(wording.axis, crossing)
                                     : label_crossing(wording.notation, crossing->size)));
        clear_to = crossing->clear_to;
    }
    g_autoptr(GArray) exceptions = standings_against_crossings(curve);
    const char *but = spans_text(exceptions, wording);
    if (clear_to < (double)curve_last_compared(curve)->size) {
        Standing rest = has_interval_past(curve, clear_to) ? STANDS_TOO_CLOSE : STANDS_ON_ONE_ROUND;
        but = text_add_word(but, "; ",
                            text_format("%s past %s%s", standing_text(rest, wording.by_side),
                                        prefix_of(wording), value_text(wording, clear_to)));
    }
    return text_add_word(text, ", but ", but);
}

const char *phrase_verdict_along(const Curve *curve, const Axis *axis, bool by_side)
{
    Wording wording = {by_side, axis, curve->example->point.notation};
    if (!has_interval_past(curve, 0))
        return "no verdict from one round";
    return verdict_is_crossing(curve_crossing(curve, 0)->verdict)
               ? at_its_sizes(curve, verdict_with_crossings(curve, wording))
               : verdict_without_crossing(curve, wording);
}

const char *phrase_verdict(const Curve *curve, bool by_side)
{
    return phrase_verdict_along(curve, NULL, by_side);
}

static const char *link_text(const Machine *machine, const Result *result)
{
    const Breakdown *breakdown = &result->breakdown;
    Part part = breakdown_largest(breakdown);
    LinkCeilings link = *machine_link(machine, result->item.mode);
    bool is_upload = part == PART_UPLOAD;
    double bytes = is_upload ? breakdown->upload_bytes : breakdown->download_bytes;
    double ceiling = is_upload ? link.upload_bytes_per_s : link.download_bytes_per_s;
    if ((!is_upload && part != PART_DOWNLOAD) || !(bytes / ceiling > LINK_SHOWS_FROM_S))
        return "";
    if (mode_bursts(result->item.mode))
        return text_format(" (%s GB/s up and down together; the link was measured at %s both ways)",
                           label_rounded((breakdown->upload_bytes + breakdown->download_bytes) /
                                         result->time_s.value / 1e9)
                               .text,
                           label_rounded(machine->ceilings.two_way_bytes_per_s / 1e9).text);
    return text_format(" (%s GB/s; the link was measured at %s)",
                       label_rounded(bytes / breakdown->parts_s[part] / 1e9).text,
                       label_rounded(ceiling / 1e9).text);
}

const char *phrase_cause(const Analysis *analysis, const Curve *curve)
{
    const Machine *machine = &analysis->run->machine;
    const Result *last = analysis_result(analysis, curve_last_shown(curve)->winner);
    const Result *first = inside_telling_result(analysis, curve);
    first = inside_largest(first, machine).name ? first : last;
    Largest at_first = inside_largest(first, machine);
    Largest at_last = inside_largest(last, machine);
    if (curve->example->device != GX_GPU || !at_last.name)
        return NULL;
    const char *text =
        text_format("%s is %s of its time at %s", at_first.name, label_percent(at_first.share),
                    text_keep(label_size(&first->item.point).text));
    bool is_same_part = g_str_equal(at_first.name, at_last.name);
    if (first != last)
        text = text_format("%s, and %s%s%s at %s", text, is_same_part ? "" : at_last.name,
                           is_same_part ? "" : " ", label_percent(at_last.share),
                           text_keep(label_size(&last->item.point).text));
    return text_format("%s%s", text, link_text(machine, last));
}

const char *phrase_parts(const Result *result)
{
    Breakdown left = result->breakdown;
    const char *text = NULL;
    for (Part part = breakdown_largest(&left); part < PART_COUNT; part = breakdown_largest(&left)) {
        if (left.parts_s[part] >= NEGLIGIBLE_PART * result->time_s.value)
            text = text_add_word(text, ", ",
                                 text_format("%s %s", label_part(part, result->item.device),
                                             label_seconds(left.parts_s[part]).text));
        left.parts_s[part] = NAN;
    }
    return text;
}

const char *phrase_break_even(const Result *result)
{
    if (!(result->break_even_calls > 1) || !result->break_even_is_clear)
        return NULL;
    const char *size = text_keep(label_size(&result->item.point).text);
    double calls = result->break_even_calls;
    bool uploads = result->breakdown.upload_bytes != 0;
    if (mode_is_first_call(result->item.mode))
        return text_format("at %s, %.0f calls%s repay its start", size, calls,
                           uploads ? " on one upload" : "");
    if (!uploads)
        return text_format("at %s it pays if only 1 result in %.0f is downloaded", size, calls);
    return text_format("at %s it pays if each upload is used %.0f times", size, calls);
}
