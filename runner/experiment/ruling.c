#include "experiment/ruling.h"

#include <math.h>

#include "analyse/analysis.h"
#include "analyse/baseline.h"
#include "base/text.h"
#include "experiment/report.h"
#include "present/warning.h"

// The runs' evidence for one set of parameter values.
typedef struct {
    Point point;
    GPtrArray *runs;
} Pool;

static void pool_free(Pool *pool)
{
    g_ptr_array_unref(pool->runs);
    g_free(pool);
}

static const char *swept_list(const Run *run)
{
    g_autofree char *names = g_strjoinv(", ", (char **)run->swept_names);
    return text_keep(*names ? names : "none");
}

static const char *why_not_pooled(const Run *first, const Run *other)
{
    const char *facts[][3] = {
        {"workload", first->workload, other->workload},
        {"machine", machine_label(&first->machine), machine_label(&other->machine)},
        {"baseline", baseline_name(&first->baseline), baseline_name(&other->baseline)},
        {"cache", first->cache, other->cache},
        {"swept parameters", swept_list(first), swept_list(other)}};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (facts[i][1] != facts[i][2])
            return text_format("one has the %s %s, and the other %s", facts[i][0], facts[i][1],
                               facts[i][2]);
    for (size_t i = 0; first->cases->len && other->cases->len && first->param_names[i]; i++) {
        const char *name = first->param_names[i];
        const char *values[] = {run_case(first, 0)->point.params[i],
                                run_case(other, 0)->point.params[i]};
        if (name != other->param_names[i])
            return "they have different parameters";
        if (values[0] != values[1] && name_index(first->swept_names, name) < 0 &&
            name_index(first->knob_names, name) < 0)
            return text_format("one has %s = %s, and the other %s", name, values[0], values[1]);
    }
    return NULL;
}

static GArray *evidence_of(const Curve *curve)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Evidence));
    for (guint i = 0; i < curve->points->len; i++) {
        const CurvePoint *point = curve_point(curve, i);
        const Estimate *speedup = &point->speedup;
        Evidence evidence = {
            (double)point->size, speedup->mean,
            hypot(sqrt(fmax(speedup->variance / speedup->count, 0)), speedup->drift),
            exp(point->time.mean), point_work(&point->baseline->point)};
        if (point->baseline && point->baseline->device == GX_CPU)
            g_array_append_val(all, evidence);
    }
    return all;
}

static bool sets_gpu_against_cpu(const Curve *curve)
{
    const CurvePoint *last = curve_last_compared(curve);
    return curve->example->device == GX_GPU && last && last->baseline->device == GX_CPU;
}

static bool choose_mode(const Analysis *analysis, const char *folder, const char **mode,
                        GError **error)
{
    const char *choices = NULL;
    for (guint i = 0; i < analysis->curves[BY_MODE]->len; i++) {
        const Curve *curve = analysis->curves[BY_MODE]->pdata[i];
        if (!sets_gpu_against_cpu(curve))
            continue;
        if (*mode && g_ascii_strcasecmp(*mode, mode_names[curve->example->mode]) == 0)
            return true;
        choices = text_add_word(choices, ", ", mode_names[curve->example->mode]);
    }
    if (!choices)
        return FAIL(error, EXIT_BAD_INPUT,
                    "%s sets no GPU case against the CPU, so it gives no rule", folder);
    if (!*mode && name_index(mode_names, choices) >= 0)
        return (*mode = choices);
    return FAIL(error, EXIT_BAD_INPUT, "%s has a rule for %s; choose with --mode", folder, choices);
}

static void add_evidence(GPtrArray *pools, GHashTable *by_group, const Analysis *analysis,
                         Mode mode)
{
    for (guint i = 0; i < analysis->curves[BY_MODE]->len; i++) {
        const Curve *curve = analysis->curves[BY_MODE]->pdata[i];
        if (curve->example->mode != mode || !sets_gpu_against_cpu(curve))
            continue;
        char *group = (char *)run_group_label(analysis->run, &curve->example->point, NULL);
        Pool *pool = g_hash_table_lookup(by_group, group);
        if (!pool) {
            Pool empty = {curve->example->point,
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
            g_ptr_array_add(pools, pool = g_memdup2(&empty, sizeof empty));
            g_hash_table_insert(by_group, group, pool);
        }
        g_ptr_array_add(pool->runs, evidence_of(curve));
    }
}

static void ruling_clear(Ruling *ruling)
{
    rule_clear(&ruling->rule);
}

char *ruling_write(char *const *folders, const char *mode, RuleWriter *write, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func((GDestroyNotify)pool_free);
    g_autoptr(GHashTable) by_group = g_hash_table_new(NULL, NULL);
    for (char *const *folder = folders; *folder; folder++) {
        Run *run = report_read_run(*folder, error);
        if (!run)
            return NULL;
        g_ptr_array_add(runs, run);
        const char *problem = why_not_pooled(runs->pdata[0], run);
        g_autoptr(Analysis) analysis = analysis_new(run);
        if ((problem && !FAIL(error, EXIT_BAD_INPUT, "cannot pool %s and %s: %s", *folders, *folder,
                              problem)) ||
            !choose_mode(analysis, *folder, &mode, error))
            return NULL;
        if (run->state != RUN_FINISHED)
            warn("%s did not finish, so its part of the rule rests on few rounds", *folder);
        add_evidence(pools, by_group, analysis, (Mode)name_index(mode_names, mode));
    }
    g_autoptr(GArray) rulings = g_array_new(FALSE, FALSE, sizeof(Ruling));
    g_array_set_clear_func(rulings, (GDestroyNotify)ruling_clear);
    for (guint i = 0; i < pools->len; i++) {
        const Pool *pool = pools->pdata[i];
        g_array_append_vals(rulings, (Ruling[]){{pool->point, rule_choose(pool->runs)}}, 1);
    }
    return write(
        &(Rulebook){runs->pdata[0], runs->len, (Mode)name_index(mode_names, mode), rulings});
}
