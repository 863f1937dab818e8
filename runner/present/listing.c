#include "present/listing.h"

#include "analyse/searches.h"
#include "base/text.h"
#include "base/units.h"
#include "present/labels.h"

static const char *memory_text(uint64_t bytes, bool is_known)
{
    return is_known ? text_keep(label_bytes((double)bytes).text) : "?";
}

void listing_cases(FILE *out, const Run *run, bool knows_memory)
{
    size_t skipped = 0;
    fprintf(out, "%10s %10s  case\n", "host", "GPU");
    for (size_t i = 0; i < run->cases->len; i++) {
        const Case *item = run_case(run, i);
        fprintf(out, "%10s %10s  %s", memory_text(item->host_bytes, knows_memory),
                item->device == GX_GPU ? memory_text(item->device_bytes, knows_memory) : "-",
                text_one_line(item->id));
        if (item->skip.cause == SKIP_NO_GPU)
            fputs("  skipped", out);
        else if (item->skip.reason)
            fprintf(out, "  skipped: %s", text_one_line(item->skip.reason));
        fputc('\n', out);
        skipped += item->skip.reason != NULL;
    }
    g_autoptr(GPtrArray) searches = searches_of(run);
    for (guint i = 0; i < searches->len; i++) {
        const Search *search = searches->pdata[i];
        fprintf(out, "%s at %s: a search of %u settings begins with the %u above\n",
                label_in_group(run_group_label(run, &search->example->point, NULL),
                               label_series(search->example)),
                label_count(search->example->point.size).text, search->example->space,
                search->tries->len);
    }
    fprintf(out, "%s: %s, %zu skipped, %s\n", run->name, text_counted(run->cases->len, "case"),
            skipped, run->is_race ? "rounds as needed" : text_counted(run->rounds, "round"));
}

static const char *describe_values(const ParamInfo *param)
{
    if (param->kind == GX_CHOICE)
        return param->choices;
    return text_format("%s to %s", label_exact(param->min).text, label_exact(param->max).text);
}

static const char *describe_flags(uint32_t flags)
{
    static const char *const words[] = {"takes threads", "takes block", "takes grid",
                                        "only when named", "own threads"};
    const char *list = NULL;
    for (size_t bit = 0; bit < G_N_ELEMENTS(words); bit++)
        list = text_add_word(list, ", ", flags & 1U << bit ? words[bit] : NULL);
    return list ? text_format(" (%s)", list) : "";
}

static const char *shown(const char *text)
{
    return text ? text_one_line(text) : "";
}

void listing_workload(FILE *out, const Description *workload)
{
    fprintf(out, "%s: %s\n", shown(workload->name), shown(workload->help));
    for (guint i = 0; i < workload->params->len; i++) {
        const ParamInfo *param = &g_array_index(workload->params, ParamInfo, i);
        fprintf(out, "%s  %-16s %s (%s; default %s)\n", i ? "" : "\nParameters:\n",
                shown(param->name), shown(param->help), shown(describe_values(param)),
                shown(param->preset));
    }
    fputs("\nVariants:\n", out);
    for (guint i = 0; i < workload->variants->len; i++) {
        const VariantInfo *variant = &g_array_index(workload->variants, VariantInfo, i);
        fprintf(out, "  %s/%-12s %s%s\n", device_names[variant->device], shown(variant->name),
                shown(variant->help), describe_flags(variant->flags));
    }
    if (workload->no_gpu_module_reason)
        fprintf(out, "  No GPU variants: %s.\n", shown(workload->no_gpu_module_reason));
}
