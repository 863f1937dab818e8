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
                               void *const *pointers, uint64_t seed)
{
    for (uint32_t i = 0; i < helpers.shape->count; i++)
        view_add(view, i, pointers[i], helpers.shape->buffers[i].type);
    const char *problem = view_problem(view);
    if (problem)
        return problem;
    gx_call call = {.point = &helpers.shape->point,
                    .buf = view->pointers,
                    .seed = seed,
                    .threads = 1,
                    .args = bound->args};
    int team = omp_get_max_threads();
    femode_t mode = float_mode_take();
    heartbeat_send(helpers.heartbeat, phase);
    omp_set_num_threads(1);
    if (bound_is_guest(bound)) {
        problem = errand_attend(helpers.line, helpers.shape, bound, view->pointers);
    } else {
        const gx_variant *helper =
            module_own_variant(helpers.module, bound->module, helpers.heartbeat, &problem);
        problem = text_keep(helper ? helper->run(&call) : problem);
    }
    omp_set_num_threads(team);
    heartbeat_send(helpers.heartbeat, PHASE_DATA);
    fesetmode(&mode);
    return problem;
}

void helpers_order_inputs(Helpers *helpers, const Seeds *seeds, uint32_t count)
{
    const BoundCall *bound = &helpers->shape->binding->inputs;
    if (bound->module && bound_is_guest(bound))
        helpers->line = errand_order(helpers->shape, bound, seeds, count);
}

void helpers_clear(Helpers *helpers)
{
    g_clear_pointer(&helpers->line, fclose);
}

const char *helper_make_inputs(Helpers helpers, void *const *pointers, uint64_t seed)
{
    const BoundCall *bound = &helpers.shape->binding->inputs;
    g_auto(View) view = {helpers.shape, bound->widens};
    srand((unsigned)seed);
    srand48((long)seed);
    const char *problem = call_helper(helpers, bound, PHASE_INPUTS_FUNCTION, &view, pointers, seed);
    for (uint32_t i = 0; i < helpers.shape->count && !problem; i++)
        view_write_back(&view, i);
    return problem;
}

const char *helper_check(Helpers helpers, void *const *pointers)
{
    const BoundCall *bound = &helpers.shape->binding->check;
    g_auto(View) view = {helpers.shape, bound->widens};
    if (bound_is_guest(bound))
        helpers.line = errand_order(helpers.shape, bound, &(Seeds){0}, 1);
    const char *reason = call_helper(helpers, bound, PHASE_CHECK_FUNCTION, &view, pointers, 0);
    helpers_clear(&helpers);
    return reason && !*reason ? text_format("%s gave an empty reason", bound->name) : reason;
}
