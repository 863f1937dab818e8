#include "present/advice.h"

#include <math.h>

#include "analyse/advised_mode.h"
#include "analyse/standing.h"
#include "base/text.h"
#include "base/units.h"
#include "present/labels.h"
#include "present/lines.h"
#include "present/phrases.h"

#define NO_GAIN 1.05 // a mode that gives less is said to gain nothing; a guess

static const struct {
    const char *as, *doing;
} advice_words[MODE_COUNT] = {
    [MODE_PINNED] = {"from pinned memory", "pinning the memory"},
    [MODE_QUEUED] = {"queued with one wait", "queueing the calls with one wait"},
    [MODE_GRAPH] = {"as a CUDA graph", "a CUDA graph"},
    [MODE_OVERLAPPED] = {"with the transfers overlapped", "overlapping the transfers"},
    [MODE_MAPPED] = {"on mapped host memory", "mapping the host's memory"}};

static const Curve *curve_in(const Analysis *analysis, const char *group, Mode mode)
{
    for (guint i = 0; i < analysis->curves[BY_MODE]->len; i++) {
        const Curve *curve = analysis->curves[BY_MODE]->pdata[i];
        if (curve->example->mode == mode &&
            label_group(analysis->run, &curve->example->point) == group)
            return curve;
    }
    return NULL;
}

// What a mode that never wins does gain, at the size where it comes nearest to winning.
static const char *shortfall(const Analysis *tried, const Curve *curve, const Curve *origin)
{
    const CurvePoint *best = NULL;
    for (guint i = 0; i < curve->points->len; i++) {
        const CurvePoint *point = curve_point(curve, i);
        const CurvePoint *was = curve_point_at(origin, point->size);
        if (point->baseline && was && was->is_measured &&
            (!best || point->speedup.mean > best->speedup.mean))
            best = point;
    }
    if (!best)
        return NULL;
    double gain = analysis_result(tried, curve_point_at(origin, best->size)->winner)->time_s.value /
                  analysis_result(tried, best->winner)->time_s.value;
    const char *doing = advice_words[curve->example->mode].doing;
    Label size = label_size_on(curve, best->size);
    if (gain < NO_GAIN)
        return text_format("%s gains nothing: %s× at %s", doing, label_rounded(gain).text,
                           size.text);
    return text_format("%s gives %s× at %s, which is not enough: the speedup is then %s×", doing,
                       label_rounded(gain).text, size.text,
                       label_rounded(exp(best->speedup.mean)).text);
}

static const char *outcome_of(const Analysis *tried, const Curve *curve, const Curve *origin)
{
    const char *as = advice_words[curve->example->mode].as;
    const Crossing *first = curve_crossing(curve, 0);
    const CurvePoint *last = curve_last_compared(curve);
    if (first->verdict == NEVER_WINS)
        return shortfall(tried, curve, origin);
    if (first->verdict == WINS_FROM && curve->crossings->len == 1)
        return text_format("%s it wins from about %s, and is %s× at %s", as,
                           notation_count(curve->example->point.notation, first->size.value).text,
                           label_rounded(exp(last->speedup.mean)).text,
                           label_size_on(curve, last->size).text);
    return text_format("%s, at the sizes tried: %s; %s× at %s", as, phrase_verdict(curve, true),
                       label_rounded(exp(last->speedup.mean)).text,
                       label_size_on(curve, last->size).text);
}

static const Result *first_result(const Analysis *tried, const Curve *curve)
{
    return analysis_result(tried, run_index_of(tried->run, curve->example));
}

static const char *obstacle(const Analysis *tried, const Curve *curve)
{
    const Result *result = first_result(tried, curve);
    if (result->status == STATUS_OK || result->status == STATUS_PENDING)
        return NULL;
    return text_format("%s %s for %s: %s", advice_words[curve->example->mode].doing,
                       result->status == STATUS_SKIPPED ? "is no way out" : "failed",
                       case_variant_name(&result->item), result->reason ? result->reason : "");
}

static bool wins_somewhere(const Curve *curve)
{
    const Crossing *first = curve_crossing(curve, 0);
    return verdict_is_crossing(first->verdict) || first->side > 0;
}

// Gives whether the mode was measured. Only the first that wins is needed, and any that fails.
static bool add_advised_mode(GArray *lines, const Analysis *tried, const char *group, Mode advised,
                             bool *has_remedy)
{
    const Curve *curve = curve_in(tried, group, advised);
    const Curve *origin = curve_in(tried, group, advised_mode_origin(advised));
    if (!curve || !origin)
        return false;
    const CurvePoint *last = curve_last_compared(curve);
    bool is_measured = last && last->speedup.count > 1;
    bool is_remedy = is_measured && !*has_remedy && wins_somewhere(curve);
    guint from = lines->len;
    lines_add(lines, LINE_FINDING, "advice",
              is_measured ? outcome_of(tried, curve, origin) : obstacle(tried, curve));
    if (!is_remedy && !status_is_failure(first_result(tried, curve)->status))
        lines_mark_extra(lines, from);
    *has_remedy |= is_remedy;
    return is_measured;
}

void advice_add(GArray *lines, const Analysis *analysis, const char *group)
{
    static const Mode modes[] = {MODE_GRAPH, MODE_OVERLAPPED, MODE_MAPPED, MODE_PINNED};
    bool has_remedy = false;
    for (size_t i = 0; analysis->advice && i < G_N_ELEMENTS(modes); i++) {
        Mode second = advised_mode_fallback(modes[i]);
        if (!add_advised_mode(lines, analysis->advice, group, modes[i], &has_remedy) &&
            second != MODE_COUNT)
            add_advised_mode(lines, analysis->advice, group, second, &has_remedy);
    }
}

const char *advice_note(const Analysis *analysis)
{
    const Analysis *tried = analysis->advice;
    if (tried && tried->run->batches > 1)
        return "The advice is from a few sizes, measured in " ADVICE_FOLDER
               "/; name a mode in gpu.modes for its whole answer.";
    if (!tried && analysis->run->advice != ADVICE_OUT_OF_TIME)
        return NULL;
    return "Other modes were not tried where the GPU loses, since that may add only a fifth to a "
           "run's time; gpu.modes can name queued, graph, overlapped and mapped.";
}
