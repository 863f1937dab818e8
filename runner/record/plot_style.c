#include "record/plot_style.h"

#include "base/text.h"

const char *const plot_names[] = {"speedup",   "time",   "throughput", "threads",
                                  "breakdown", "launch", "timeline",   NULL};
const char *const format_names[] = {"svg", "png", "pdf", NULL};

// Each word of a name, between slashes, must be true of the series.
static bool name_matches(const char *name, const Case *item, bool is_best)
{
    g_autofree char *threads = g_strdup_printf("threads=%u", item->threads);
    const char *facts[] = {"all",
                           device_names[item->device],
                           mode_names[item->mode],
                           is_best ? "best" : item->variant,
                           is_best || item->device == GX_GPU ? NULL : threads,
                           NULL};
    g_auto(GStrv) words = g_strsplit(name, "/", -1);
    for (char **word = words; *word; word++)
        if (!**word || name_index(facts, *word) < 0)
            return false;
    return !is_best || name_index((const char *const *)words, "best") >= 0;
}

bool plot_style_shows(const PlotStyle *style, const Case *item, bool is_best)
{
    for (size_t i = 0; i < style->series_count; i++)
        if (name_matches(style->series[i].text, item, is_best))
            return true;
    return false;
}

// A build with no GPU module plans no GPU case, and the same spec must still run there.
static bool may_name_a_case(const char *name, const Run *run)
{
    bool has_gpu_case = false;
    for (size_t i = 0; i < run->cases->len; i++) {
        const Case *item = run_case(run, i);
        if (name_matches(name, item, false) || name_matches(name, item, true))
            return true;
        has_gpu_case |= item->device == GX_GPU;
    }
    return run->machine.no_gpu_reason && !has_gpu_case && !g_str_has_prefix(name, "cpu");
}

static const char *advice_for(const char *name, const Run *run)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int of_modes = 0; of_modes < 2; of_modes++)
        for (size_t i = 0; i < run->cases->len; i++) {
            const Case *item = run_case(run, i);
            const char *known = of_modes ? mode_names[item->mode] : case_variant_name(item);
            if (g_hash_table_add(seen, (char *)known))
                g_ptr_array_add(names, (char *)known);
        }
    g_ptr_array_add(names, "best");
    g_ptr_array_add(names, "all");
    g_ptr_array_add(names, NULL);
    return name_advice((const char *const *)names->pdata, name);
}

bool plot_style_check(const PlotStyle *style, const Run *const *runs, size_t count, GError **error)
{
    for (size_t i = 0; i < style->series_count; i++) {
        const SeriesName *name = &style->series[i];
        bool matches = false;
        for (size_t run = 0; run < count && !matches; run++)
            matches = may_name_a_case(name->text, runs[run]);
        if (!matches)
            return FAIL(error, EXIT_BAD_INPUT, "%s: series \"%s\" matches no case; %s",
                        text_one_line(name->origin), text_one_line(name->text),
                        text_one_line(advice_for(name->text, runs[0])));
    }
    return true;
}
