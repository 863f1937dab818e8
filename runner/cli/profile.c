// gpuexp run --profile
#include <stdio.h>

#include "base/text.h"
#include "cli/cli.h"

enum { MAX_LISTED = 20 };

static bool differ_only_in_mode(const Run *run, Case first, Case second)
{
    first.mode = second.mode;
    return case_make_id(&first, run->workload, run->param_names) == second.id;
}

// Of one case's modes, the first is taken.
static const Case *only_case(const Run *run, GError **error)
{
    const Case *chosen = NULL;
    const Case *skipped = NULL;
    g_autoptr(GString) list = g_string_new("");
    size_t count = 0;
    bool is_ambiguous = false;
    for (size_t i = 0; i < run->cases->len; i++) {
        const Case *item = run_case(run, i);
        skipped = item->skip_reason ? item : skipped;
        if (item->skip_reason)
            continue;
        chosen = chosen ? chosen : item;
        is_ambiguous |= !differ_only_in_mode(run, *chosen, *item);
        if (++count <= MAX_LISTED)
            g_string_append_printf(list, "\n  %s", text_one_line(item->id));
    }
    if (!chosen)
        (void)FAIL(error, EXIT_ENVIRONMENT, "the case cannot run: %s",
                   text_one_line(skipped ? skipped->skip_reason : run->machine.no_gpu_reason));
    else if (is_ambiguous)
        (void)FAIL(error, EXIT_BAD_INPUT,
                   "--profile runs one case, and there are %zu; choose by parts of its id, as in "
                   "--only %s,size=%" G_GUINT64_FORMAT "%s%s",
                   count, case_variant_name(chosen), chosen->point.size, list->str,
                   count > MAX_LISTED ? "\n  ..." : "");
    return is_ambiguous ? NULL : chosen;
}

int experiment_profile(Experiment *experiment, GError **error)
{
    const Run *run = experiment->run;
    const Case *item = only_case(run, error);
    if (!item || !experiment_compile(experiment, error))
        return EXIT_BAD_INPUT;
    g_autofree Binding *binding = g_new(Binding, 1);
    const char *problem = code_bind(experiment->code, run, run_index_of(run, item), binding);
    if (problem)
        return FAIL(error, EXIT_BAD_INPUT, "%s", problem);
    Task task = {*item, experiment->spec->method, 1, run->machine.cpu.cores, NAN, 0, binding};
    if (item->mode == MODE_FIRST_CALL)
        task.item.mode = item->device == GX_GPU ? MODE_PAGEABLE : MODE_CPU;
    worker_become(&experiment->worker, &task, experiment->code->folder, error);
    return EXIT_ENVIRONMENT;
}
