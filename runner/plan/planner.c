#include "plan/planner.h"

#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "plan/fit.h"
#include "spec/only.h"

bool planner_is_sound(Planner *planner)
{
    return problems_none(&planner->problems, planner->refinement ? NULL : planner->error);
}

static bool is_chosen(const Spec *spec, const Case *item)
{
    for (guint i = 0; i < spec->only->len; i++)
        if (only_matches(spec->only->pdata[i], item->id))
            return true;
    return spec->only->len == 0;
}

bool planner_passes_where(const Planner *planner)
{
    Expr *where = planner->spec->where;
    if (!where || expr_lacks_value(where, planner->values))
        return true;
    double value = expr_evaluate(where, planner->values);
    return value != 0 && !isnan(value);
}

Survey planner_begin_case(const Planner *planner, uint32_t device, const VariantChoice *variant)
{
    Survey survey = planner->point;
    Case *item = &survey.item;
    item->device = device;
    item->variant = variant->name;
    if (!item->skip_reason && device == GX_GPU)
        item->skip_reason = planner->run->machine.no_gpu_reason;
    if (!item->skip_reason && (double)item->point.size > variant->max_size)
        item->skip_reason =
            text_format("above its max_size of %s", label_count((uint64_t)variant->max_size).text);
    return survey;
}

bool planner_consult_variant(Planner *planner, Survey *survey)
{
    Case trial = survey->item;
    if (!survey->item.skip_reason)
        survey->item.skip_reason = fit_memory(&trial, survey, 0, &planner->run->machine);
    return survey->item.skip_reason ||
           worker_survey(planner->worker, survey, &planner->binding, planner->error);
}

bool planner_add_case(Planner *planner, const Survey *survey, Mode mode)
{
    Run *run = planner->run;
    Case item = survey->item;
    item.mode = mode;
    item.refinement = planner->refinement;
    const char *too_big = fit_memory(&item, survey, planner->cpu_scratch_bytes, &run->machine);
    item.skip_reason = item.skip_reason ? item.skip_reason : too_big;
    item.id = case_make_id(&item, run->workload, run->param_names);
    if (mode == MODE_CPU && !item.skip_reason)
        planner->cpu_scratch_bytes = MAX(planner->cpu_scratch_bytes, survey->scratch_bytes);
    if (!(planner->modes & 1U << mode))
        return true;
    if (!is_chosen(planner->spec, &item)) {
        code_note_unchosen(planner->code, &item, &planner->problems);
        return planner_is_sound(planner) || planner->refinement > 0;
    }
    // Code that lacks only a GPU is still compiled, so that its mistakes show on any machine.
    if (!planner->point.item.skip_reason &&
        (!item.skip_reason || item.skip_reason == run->machine.no_gpu_reason)) {
        const char *unbuildable = code_plan_case(planner->code, &item, &planner->problems);
        item.skip_reason = item.skip_reason ? item.skip_reason : unbuildable;
    }
    if (!planner_is_sound(planner))
        return planner->refinement > 0;
    // auto may resolve to a listed value, and so to a case that is there already.
    if (!(item.refinement && item.skip_reason) && g_hash_table_add(planner->ids, (char *)item.id))
        run_add_case(run, &item);
    return true;
}
