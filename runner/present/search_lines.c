#include "present/search_lines.h"

#include <math.h>

#include "analyse/knob_effects.h"
#include "analyse/rounds.h"
#include "base/text.h"
#include "base/units.h"
#include "present/labels.h"
#include "present/lines.h"

#define MAY_MATTER 2.0 // a fitted factor from which an unclear effect is not dismissed; a guess

typedef struct {
    uint32_t least, most;
} Span;

static void widen(Span *span, uint32_t count)
{
    span->least = MIN(span->least, count);
    span->most = MAX(span->most, count);
}

static const char *span_text(Span span)
{
    return span.least == span.most ? text_format("%u", span.most)
                                   : text_format("%u to %u", span.least, span.most);
}

static void add_counts(GArray *lines, const Run *run, const GPtrArray *searches)
{
    Span tried = {UINT32_MAX, 0};
    Span space = {UINT32_MAX, 0};
    uint32_t skipped = 0;
    for (guint i = 0; i < searches->len; i++) {
        const Search *search = searches->pdata[i];
        uint32_t count = 0;
        for (guint j = 0; j < search->tries->len; j++) {
            count += !isnan(try_time_s(run, search_try(search, j)));
            skipped += case_skip_cause(run, search_try(search, j)) != SKIP_NONE;
        }
        widen(&tried, count);
        widen(&space, search->example->space);
    }
    lines_say(lines, LINE_DETAIL, "a search tried %s of %s settings%s%s%s", span_text(tried),
              span_text(space), searches->len > 1 ? " at each size" : "",
              skipped ? text_format(", and skipped %u of those", skipped) : "",
              run->state == RUN_FINISHED ? "" : "; the run has not finished");
}

// Gives false if the search has too few times to tell.
static bool add_effects(GArray *lines, const Run *run, const Search *search)
{
    g_autoptr(GArray) effects = knob_effects(run, search);
    const char *clear = NULL;
    const char *doubtful = NULL;
    const char *others = NULL;
    for (guint i = 0; i < effects->len; i++) {
        const KnobEffect *effect = &g_array_index(effects, KnobEffect, i);
        const char *name = setting_name(run, effect->setting);
        if (effect->is_clear)
            clear = text_add_word(clear, ", ",
                                  text_format("%s %s×", name, label_rounded(effect->factor).text));
        else if (effect->factor >= MAY_MATTER)
            doubtful = text_add_word(doubtful, ", ", name);
        else
            others = text_add_word(others, ", ", name);
    }
    if (clear)
        lines_say(lines, LINE_DETAIL, "what a knob's worst value costs at %s: %s",
                  label_size(&search->example->point).text, clear);
    if (doubtful)
        lines_say(lines, LINE_DETAIL, "may matter much, but the tries do not show it clearly: %s",
                  doubtful);
    if (others)
        lines_say(lines, LINE_DETAIL, "no clear effect of its own: %s", others);
    return effects->len > 0;
}

void search_lines_add(GArray *lines, const Run *run, const Case *like)
{
    g_autoptr(GPtrArray) searches = searches_of(run);
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (guint i = 0; i < searches->len; i++) {
        const Case *example = ((const Search *)searches->pdata[i])->example;
        if (case_variant_key(example) == case_variant_key(like) &&
            run_group_label(run, &example->point, NULL) == run_group_label(run, &like->point, NULL))
            g_ptr_array_add(own, searches->pdata[i]);
    }
    if (own->len > 0)
        add_counts(lines, run, own);
    for (guint i = own->len; i-- > 0;)
        if (add_effects(lines, run, own->pdata[i]))
            return;
}
