#include "measure/helpers.h"

#include <omp.h>
#include <stdlib.h>

#include "base/text.h"
#include "measure/float_mode.h"
#include "measure/guest/errand.h"
#include "measure/view.h"
#include "record/task.h"

// On one thread, so that its sums come out the same in every process.
static const char *call_helper(Helpers helpers, const BoundCall *bound, Phase phase, View *view,
                               void *const *pointers, Seeds seeds)
{
    for (uint32_t i = 0; i < helpers.shape->count; i++)
        view_add(view, i, pointers[i], helpers.shape->buffers[i].type);
    const char *problem = view_problem(view);
    if (problem)
        return problem;
    gx_call call = {.point = &helpers.shape->point,
                    .buf = view->pointers,
                    .seed = seeds.own,
                    .threads = 1,
                    .args = bound->args};
    int team = omp_get_max_threads();
    femode_t mode = float_mode_take();
    heartbeat_send(helpers.heartbeat, phase);
    omp_set_num_threads(1);
    if (bound_is_guest(bound)) {
        problem = errand_run(helpers.shape, bound, view->pointers, seeds);
    } else {
        const gx_variant *helper = module_own_variant(helpers.module, bound->module, &problem);
        problem = text_keep(helper ? helper->run(&call) : problem);
    }
    omp_set_num_threads(team);
    heartbeat_send(helpers.heartbeat, PHASE_DATA);
    fesetmode(&mode);
    return problem;
}

const char *helper_make_inputs(Helpers helpers, void *const *pointers, Seeds seeds)
{
    const BoundCall *bound = &helpers.shape->binding->inputs;
    g_auto(View) view = {helpers.shape, bound->widens};
    srand((unsigned)seeds.own);
    srand48((long)seeds.own);
    const char *problem =
        call_helper(helpers, bound, PHASE_INPUTS_FUNCTION, &view, pointers, seeds);
    for (uint32_t i = 0; i < helpers.shape->count && !problem; i++)
        view_write_back(&view, i);
    return problem;
}

const char *helper_check(Helpers helpers, void *const *pointers)
{
    const BoundCall *bound = &helpers.shape->binding->check;
    g_auto(View) view = {helpers.shape, bound->widens};
    const char *reason =
        call_helper(helpers, bound, PHASE_CHECK_FUNCTION, &view, pointers, (Seeds){0});
    return reason && !*reason ? text_format("%s gave an empty reason", bound->name) : reason;
}
