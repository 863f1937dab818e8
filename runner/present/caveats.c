#include "present/caveats.h"

#include "base/text.h"
#include "base/units.h"
#include "present/labels.h"
#include "present/lines.h"

#define SLOW_SETUP_S 1e-3 // a quicker setup is not worth a note; a guess

enum { MOST_SHOWN = 5 }; // of each kind

static void add_reference(GArray *lines, const Analysis *analysis)
{
    const char *reference = analysis->run->reference;
    bool has_other = false;
    bool has_times = false;
    for (guint i = 0; reference && i < analysis->results->len; i++) {
        const Result *result = analysis_result(analysis, i);
        has_times |= result->status == STATUS_OK;
        has_other |= (result->status == STATUS_OK || result->status == STATUS_WRONG) &&
                     case_variant_name(&result->item) != reference;
    }
    if (!reference || !(has_other || has_times))
        return;
    if (!has_other)
        lines_say(lines, LINE_CONTEXT,
                  "No other variant ran, so nothing checked the outputs of %s, which is its own "
                  "reference.",
                  reference);
    else if (g_str_has_prefix(reference, "gpu/"))
        lines_say(lines, LINE_CONTEXT,
                  "Outputs were compared with those of %s, since there is no CPU variant; nothing "
                  "checked that one.",
                  reference);
    else
        lines_add_extra(lines, LINE_CONTEXT,
                        text_format("Outputs were compared with those of %s.", reference));
}

static const char *fixed_inputs_note(const Analysis *analysis)
{
    for (guint i = 0; i < analysis->results->len; i++)
        if (analysis_result(analysis, i)->has_fixed_inputs)
            return "The inputs cannot vary, so whether a call reuses a result that it has stored "
                   "was not tested.";
    return NULL;
}

static bool has_slow_setup(const Result *result)
{
    return flags_have(result->flags, FLAG_WORK_IN_SETUP) ||
           (result->own_setup_s >= SLOW_SETUP_S && result->own_setup_s > result->time_s.value / 2 &&
            !mode_is_first_call(result->item.mode));
}

// A note on the slowest setup of each variant that has a slow one.
static void add_setups(GArray *lines, const Analysis *analysis)
{
    g_autoptr(GHashTable) slowest = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    for (guint i = 0; i < analysis->results->len; i++) {
        const Result *result = analysis_result(analysis, i);
        if (!has_slow_setup(result))
            continue;
        char *variant = (char *)case_variant_name(&result->item);
        const Result *other = g_hash_table_lookup(slowest, variant);
        if (!other)
            g_ptr_array_add(variants, variant);
        if (!other || result->own_setup_s > other->own_setup_s)
            g_hash_table_insert(slowest, variant, (Result *)result);
    }
    for (guint i = 0; i < MIN(variants->len, MOST_SHOWN); i++) {
        const Result *result = g_hash_table_lookup(slowest, variants->pdata[i]);
        lines_say(lines, LINE_CONTEXT,
                  "The setup of %s took %s at %s, off the clock, where a call takes %s.",
                  (const char *)variants->pdata[i], label_seconds(result->own_setup_s).text,
                  label_size(&result->item.point).text, label_seconds(result->time_s.value).text);
    }
    if (variants->len > MOST_SHOWN)
        lines_add(lines, LINE_CONTEXT, NULL,
                  "Other variants have slow setups too; see own_setup_s in rounds.csv.");
}

static const char *clock_note(const Run *run)
{
    Clocks clocks = run_clocks(run);
    if (!clocks.problem)
        return NULL;
    return text_format("%s device times are from events, which cannot see inside a call: %s.",
                       clocks.traced > 0 ? "Some" : "The", clocks.problem);
}

static const char *state_note(const Analysis *analysis)
{
    for (guint i = 0; i < analysis->results->len; i++)
        if (flags_have(analysis_result(analysis, i)->flags, FLAG_STATEFUL))
            return "The reference's calls go on from each other, so the first two were compared, "
                   "and later ones were timed.";
    return NULL;
}

void caveats_add_context(GArray *lines, const Analysis *analysis)
{
    add_reference(lines, analysis);
    lines_add(lines, LINE_CONTEXT, NULL, analysis->run->check_note);
    lines_add(lines, LINE_CONTEXT, NULL, state_note(analysis));
    lines_add(lines, LINE_CONTEXT, NULL, analysis->run->inputs_note);
    lines_add(lines, LINE_CONTEXT, NULL, fixed_inputs_note(analysis));
    lines_add(lines, LINE_CONTEXT, NULL, clock_note(analysis->run));
    add_setups(lines, analysis);
}

static void add_empty_checks(GArray *lines, const Analysis *analysis)
{
    g_autoptr(GHashTable) said = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < analysis->results->len && g_hash_table_size(said) < MOST_SHOWN; i++) {
        const Result *first = analysis_result(analysis, i);
        if (!first->empty_check || !g_hash_table_add(said, (char *)first->empty_check))
            continue;
        uint64_t least = UINT64_MAX;
        uint64_t most = 0;
        for (guint j = i; j < analysis->results->len; j++)
            if (analysis_result(analysis, j)->empty_check == first->empty_check) {
                least = MIN(least, analysis_result(analysis, j)->item.point.size);
                most = MAX(most, analysis_result(analysis, j)->item.point.size);
            }
        lines_say(lines, LINE_WARNING,
                  "at size %s%s%s, the reference's %s, so the check shows nothing of "
                  "it; other inputs may, through fill, min and max",
                  notation_exact(first->item.point.notation, (double)least).text,
                  most > least ? " to " : "",
                  most > least ? notation_exact(first->item.point.notation, (double)most).text : "",
                  first->empty_check);
    }
}

static void add_idle_variants(GArray *lines, const Analysis *analysis)
{
    g_autoptr(GHashTable) said = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < analysis->results->len && g_hash_table_size(said) < MOST_SHOWN; i++) {
        const Result *result = analysis_result(analysis, i);
        if (result->trace && result->trace->device_s == 0 &&
            g_hash_table_add(said, (char *)case_variant_name(&result->item)))
            lines_say(lines, LINE_WARNING,
                      "%s ran nothing on the GPU at size %s, so its time is the host's",
                      case_variant_name(&result->item), label_size(&result->item.point).text);
    }
}

// One reason gives the tolerance of one case, where another size may need a wider one.
static void add_near_misses(GArray *lines, const Analysis *analysis)
{
    g_autoptr(GHashTable) said = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < analysis->results->len && g_hash_table_size(said) < MOST_SHOWN; i++) {
        const char *variant = case_variant_name(&analysis_result(analysis, i)->item);
        if (!(analysis_result(analysis, i)->passing_tolerance > 0) ||
            g_hash_table_contains(said, variant))
            continue;
        double widest = 0;
        bool all_are_near = true;
        for (guint j = 0; j < analysis->results->len; j++) {
            const Result *result = analysis_result(analysis, j);
            if (result->status != STATUS_WRONG || case_variant_name(&result->item) != variant)
                continue;
            widest = MAX(widest, result->passing_tolerance);
            all_are_near &= result->passing_tolerance > 0;
        }
        g_hash_table_add(said, (char *)variant);
        if (all_are_near)
            lines_say(lines, LINE_WARNING,
                      "%s misses narrowly wherever it is wrong; if such errors will do, give it "
                      "tolerance: %.1g",
                      variant, widest);
    }
}

static void add_inexact_variants(GArray *lines, const Analysis *analysis)
{
    const char *variants = NULL;
    for (const Analysis *each = analysis; each; each = each->irregular)
        for (guint i = 0; i < each->results->len; i++)
            if (flags_have(analysis_result(each, i)->flags, FLAG_INEXACT))
                variants = text_add_word(variants, ", ",
                                         case_variant_name(&analysis_result(each, i)->item));
    if (variants)
        lines_say(
            lines, LINE_WARNING,
            "flagged inexact: %s passed on the usual inputs, but narrowly missed the tolerance "
            "with all but a few of their elements cleared; look for a narrower type, a "
            "dropped element or a long serial sum",
            variants);
}

void caveats_add_warnings(GArray *lines, const Analysis *analysis)
{
    const char *stored =
        text_add_word(analysis->run->file_warning, "\n", analysis->run->build_warning);
    g_auto(GStrv) each = g_strsplit(stored ? stored : "", "\n", -1);
    for (char **line = each; *line && line < each + MOST_SHOWN; line++)
        lines_add(lines, LINE_WARNING, NULL, text_keep(*line));
    if (g_strv_length(each) > MOST_SHOWN)
        lines_say(lines, LINE_WARNING, "%u more such warnings are in run.json",
                  g_strv_length(each) - MOST_SHOWN);
    add_near_misses(lines, analysis);
    add_inexact_variants(lines, analysis);
    add_empty_checks(lines, analysis);
    add_idle_variants(lines, analysis);
}
