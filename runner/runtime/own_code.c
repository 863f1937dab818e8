#include "runtime/own_code.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "runtime/reference_choice.h"

Code *code_new(const Spec *spec)
{
    Code *code = g_new0(Code, 1);
    code->spec = spec;
    code->runtimes = runtimes_open(spec);
    code->files = data_files_open(spec);
    code->buffers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    code->unchosen_references = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    code->loaded = json_object();
    code->reference = reference_of(code);
    return code;
}

bool code_start_runtimes(Code *code, const Cpu *cpu, GError **error)
{
    bool has_started = runtimes_start(&code->runtimes, cpu, &code->libraries, error);
    code->reference = reference_of(code);
    return has_started;
}

void code_free(Code *code)
{
    if (!code)
        return;
    data_files_close(&code->files);
    g_hash_table_unref(code->buffers);
    g_hash_table_unref(code->unchosen_references);
    json_decref(code->loaded);
    runtimes_close(&code->runtimes);
    g_free(code);
}

// Knobs leave the buffers alone, so a setting that planning has not met has the others'.
static const char *params_key(const Point *point)
{
    Point any_size = *point;
    any_size.size = 0;
    return point_problem_key(&any_size);
}

// A build for one size alone needs that size's own shapes, which the spec gives if it has args.
static GArray *buffers_at(const Code *code, const Point *point, const Binding *declared)
{
    GArray *noted = g_hash_table_lookup(code->buffers, params_key(point));
    if (!noted || declared->buffer_count == 0)
        return noted ? g_array_ref(noted) : NULL;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(BoundBuffer)), declared->buffers,
                               declared->buffer_count);
}

static const OpenRuntime *finder_of_buffers(const Code *code)
{
    const OwnVariant *inputs = code->spec->helpers[PURPOSE_INPUTS];
    return runtime_of(&code->runtimes, inputs ? inputs : giver_of_outputs(code));
}

bool code_find_buffers(Code *code, const Point *point, const double *values, Binding *binding,
                       Skip *skip, Problems *problems, GError **error)
{
    if (!code->spec->declared.is_found_by_running)
        return true;
    const OpenRuntime *open = finder_of_buffers(code);
    VariantUse use = {giver_of_outputs(code), point, values, .patience_s = code->patience_s};
    return open->runtime->find_buffers(open->state, &use, binding, skip, problems, error);
}

void code_note_buffers(Code *code, const Point *point, const Binding *shaped)
{
    if (code->spec->own_variants->len == 0 || shaped->buffer_count == 0)
        return;
    GArray *buffers = g_array_new(FALSE, FALSE, sizeof(BoundBuffer));
    g_hash_table_insert(code->buffers, (char *)params_key(point),
                        g_array_append_vals(buffers, shaped->buffers, shaped->buffer_count));
}

static void add_case_values(const Case *item, double *values)
{
    const uint32_t *extents[] = {item->block, item->grid};
    for (size_t i = 0; i < 2; i++) {
        double *named = values + (i == 0 ? NAME_BLOCK : NAME_GRID);
        named[0] = 1;
        for (size_t axis = 0; axis < 3; axis++)
            named[0] *= named[1 + axis] = extents[i][axis] ? (double)extents[i][axis] : NAN;
    }
    values[NAME_THREADS] = item->threads;
}

typedef enum { TO_PLAN, TO_LOAD } BindingUse;

// Sets `call`, and gives what it loads. That has no name after a problem has been reported.
static Loadable bind_call(Code *code, const OwnVariant *variant, const Case *item, BindingUse need,
                          BoundCall *call, Problems *problems)
{
    double values[MAX_NAMES];
    g_autofree Binding *point = g_new(Binding, 1);
    point_param_values(&code->files, &item->point, values, problems);
    point_bind(&code->files, &item->point, values, point, problems);
    add_case_values(item, values);
    *call = (BoundCall){.name = own_variant_label(variant),
                        .widens = variant->widens,
                        .moves_own_data = variant->moves_own_data};
    memcpy(call->block, item->block, sizeof call->block);
    memcpy(call->grid, item->grid, sizeof call->grid);
    if (variant->is_kernel)
        call->shared_bytes = formula_count(&variant->shared_bytes, values, problems);
    for (guint i = 0; i < variant->passed->len; i++) {
        const Passed *passed = &g_array_index(variant->passed, Passed, i);
        if (passed->kind == PASS_SCALAR && !language_is_interpreted(variant->language))
            call->args[i] = formula_value(&passed->value, passed->type, values, problems);
    }
    g_autoptr(GArray) buffers = buffers_at(code, &item->point, point);
    VariantUse use = {variant, &item->point, values, buffers, .needs_module = need == TO_LOAD};
    const OpenRuntime *open = runtime_of(&code->runtimes, variant);
    Loadable loadable = open->runtime->provide(open->state, &use, problems);
    call->callee = loadable.callee;
    call->module = loadable.path;
    call->values = loadable.values;
    call->tls_bytes = loadable.tls_bytes;
    if (loadable.chooses_grid && !item->launch.grid)
        memset(call->grid, 0, sizeof call->grid);
    return loadable;
}

static const OwnVariant *helper_for(const Code *code, Purpose purpose)
{
    return purpose == PURPOSE_REFERENCE ? code->reference : code->spec->helpers[purpose];
}

static Case helper_case(const OwnVariant *helper, const Point *point, uint32_t cores)
{
    return (Case){.point = *point, .threads = helper->flags & GX_THREADS ? cores : 1};
}

static const char *call_identity(const char *loaded, const BoundCall *call)
{
    g_autoptr(json_t) values = bound_call_to_json(call);
    g_autofree char *text = json_dumps(values, JSON_COMPACT);
    return text_format("%s %s", loaded, text);
}

const char *code_plan_case(Code *code, const Case *item, const char **identity, Problems *problems)
{
    const OwnVariant *variant = code_variant_of(code, item);
    BoundCall call;
    if (!variant)
        return NULL;
    if (code_lacks_for(code, variant))
        return code_lacks_for(code, variant);
    for (Purpose purpose = PURPOSE_INPUTS; purpose < PURPOSE_COUNT; purpose++) {
        const OwnVariant *helper = helper_for(code, purpose);
        if (helper && code_lacks_for(code, helper))
            return text_format("its %s, %s, cannot be %s: %s", purpose_names[purpose], helper->name,
                               language_is_interpreted(helper->language) ? "loaded" : "built",
                               code_lacks_for(code, helper));
        if (!helper || helper == variant || helper->device != GX_CPU || problems->count > 0)
            continue;
        Case its = helper_case(helper, &item->point, code->spec->usable_cores);
        bind_call(code, helper, &its, TO_PLAN, &call, problems);
    }
    if (problems->count > 0) // the variant's own call would only repeat them
        return NULL;
    Loadable loadable = bind_call(code, variant, item, TO_PLAN, &call, problems);
    if (loadable.name && item->point.knobs)
        *identity = call_identity(loadable.name, &call);
    return loadable.name ? loadable.failure : "its buffers are not known";
}

const char *code_identity_at(Code *code, const OwnVariant *variant, const Point *point)
{
    Problems problems = {0};
    BoundCall call;
    Case item = helper_case(variant, point, 1);
    if (code_lacks_for(code, variant))
        return NULL;
    const char *name = bind_call(code, variant, &item, TO_PLAN, &call, &problems).name;
    problems_none(&problems, NULL);
    return call_identity(name ? name : "", &call);
}

void code_leave_grids(Code *code, Run *run)
{
    for (size_t i = 0; i < run->cases->len; i++) {
        Case *item = run_case(run, i);
        const OwnVariant *variant = code_variant_of(code, item);
        Problems problems = {0};
        BoundCall call;
        if (variant && variant->is_kernel && !item->launch.grid && !item->skip.reason &&
            bind_call(code, variant, item, TO_PLAN, &call, &problems).name)
            memcpy(item->grid, call.grid, sizeof item->grid);
        problems_none(&problems, NULL);
    }
}

static Loadable find_module(Code *code, const Case *item, BindingUse need)
{
    const OwnVariant *variant = code_variant_of(code, item);
    Problems problems = {0};
    BoundCall call;
    if (!variant || item->skip.reason || !runtime_of(&code->runtimes, variant)->runtime->build_more)
        return (Loadable){0};
    Loadable loadable = bind_call(code, variant, item, need, &call, &problems);
    problems_none(&problems, NULL);
    return loadable;
}

void code_skip_unbuilt(Code *code, Run *run)
{
    for (size_t i = 0; i < run->cases->len; i++)
        skip_for(&run_case(run, i)->skip, SKIP_UNBUILDABLE,
                 find_module(code, run_case(run, i), TO_PLAN).failure);
}

static bool build_more(Code *code, const Run *run, bool *has_built, GError **error)
{
    const Runtimes *runtimes = &code->runtimes;
    for (const OpenRuntime *open = runtimes->each; open < runtimes->each + runtimes->count; open++)
        if (open->runtime->build_more &&
            !open->runtime->build_more(open->state, run, code->loaded, has_built, error))
            return false;
    return true;
}

bool code_build_for(Code *code, Run *run, const uint32_t *rounds, GError **error)
{
    bool has_built = false;
    for (size_t i = 0; i < run->cases->len; i++)
        if (rounds[i] > 0)
            find_module(code, run_case(run, i), TO_LOAD);
    if (!build_more(code, run, &has_built, error))
        return false;
    if (has_built)
        code_leave_grids(code, run);
    return true;
}

static const char *point_key(const Point *point)
{
    return text_format("%" PRIu64 "\n%s", point->size, params_key(point));
}

void code_note_unchosen(Code *code, const Case *item, Problems *problems)
{
    if (item->device != GX_GPU || item->skip.reason || !code->reference ||
        code_variant_of(code, item) != code->reference)
        return;
    const char *key = point_key(&item->point);
    if (!g_hash_table_contains(code->unchosen_references, key) &&
        !code_plan_case(code, item, &(const char *){NULL}, problems))
        g_hash_table_insert(code->unchosen_references, (char *)key, g_memdup2(item, sizeof *item));
}

// A GPU reference needs a launch, so it borrows its first case at the point.
static const Case *gpu_reference_at(const Code *code, const Run *run, size_t index)
{
    const Point *point = &run_case(run, index)->point;
    for (index = run_first_of_problem(run, index);
         index < run->cases->len && point_same_problem(&run_case(run, index)->point, point);
         index++)
        if (code_variant_of(code, run_case(run, index)) == code->reference &&
            !run_case(run, index)->skip.reason)
            return run_case(run, index);
    return g_hash_table_lookup(code->unchosen_references, point_key(point));
}

// Gives NULL, or why a case that needs the call must be skipped.
static const char *bind_module(Code *code, const OwnVariant *variant, const Case *item,
                               BoundCall *call, Problems *problems)
{
    Loadable loadable =
        item ? bind_call(code, variant, item, TO_LOAD, call, problems) : (Loadable){0};
    return loadable.name ? loadable.failure
                         : "its reference has no case at this point, so nothing could check it";
}

bool code_start_helper(const Code *code, const Child **process, GError **error)
{
    const Runtimes *runtimes = &code->runtimes;
    for (const OpenRuntime *open = runtimes->each; open < runtimes->each + runtimes->count; open++)
        if (open->runtime->start_helper &&
            !open->runtime->start_helper(open->state, process, code->loaded, error))
            return false;
    return true;
}

static bool bind_all(Code *code, const Run *run, size_t index, Binding *binding,
                     const char **problem, GError **error)
{
    const Case *item = run_case(run, index);
    const Point *for_helpers = reference_point(code, run, index);
    Problems problems = {0};
    g_autoptr(GError) mistake = NULL;
    Skip skip = {0};
    double values[MAX_NAMES];
    point_param_values(&code->files, &item->point, values, &problems);
    point_bind(&code->files, &item->point, values, binding, &problems);
    if (!code_find_buffers(code, for_helpers, values, binding, &skip, &problems, error)) {
        problems_none(&problems, NULL);
        return false;
    }
    const OwnVariant *variant = code_variant_of(code, item);
    const char *unbound =
        variant ? bind_module(code, variant, item, &binding->call, &problems) : NULL;
    BoundCall *calls[] = {NULL, &binding->inputs, &binding->reference, &binding->check};
    for (Purpose purpose = PURPOSE_INPUTS; purpose < PURPOSE_COUNT; purpose++) {
        const OwnVariant *helper = helper_for(code, purpose);
        if (!helper)
            continue;
        Case on_cpu = helper_case(helper, for_helpers, run->machine.cpu.cores);
        const Case *its = helper->device == GX_CPU ? &on_cpu : gpu_reference_at(code, run, index);
        const char *lacking = bind_module(code, helper, its, calls[purpose], &problems);
        if (lacking && !unbound)
            unbound =
                its ? text_format("its %s, %s: %s", purpose_names[purpose], helper->name, lacking)
                    : lacking;
    }
    *problem = problems_none(&problems, &mistake) ? skip.reason : text_keep(mistake->message);
    *problem = *problem ? *problem : unbound;
    return true;
}

bool code_bind(Code *code, const Run *run, size_t index, Binding *binding, const char **problem,
               GError **error)
{
    bool has_built = false;
    return bind_all(code, run, index, binding, problem, error) &&
           build_more(code, run, &has_built, error) &&
           (!has_built || bind_all(code, run, index, binding, problem, error));
}

bool code_reopen(Code *code, const char *run_folder, const Machine *machine, GError **error)
{
    const Runtimes *runtimes = &code->runtimes;
    for (const OpenRuntime *open = runtimes->each; open < runtimes->each + runtimes->count; open++)
        if (!open->runtime->reopen(open->state, run_folder, machine, code->loaded, error))
            return false;
    return true;
}

// A scalar that a knob decides has no value, and is left out.
json_t *code_scalars_at(Code *code, const Point *point)
{
    const Declared *declared = &code->spec->declared;
    if (declared->is_found_by_running) {
        const OpenRuntime *open = finder_of_buffers(code);
        return json_incref(open->runtime->found_scalars(open->state, point));
    }
    json_t *scalars = json_object();
    g_autofree Binding *binding = g_new(Binding, 1);
    Problems problems = {0};
    double values[MAX_NAMES];
    point_param_values(&code->files, point, values, &problems);
    for (size_t i = 0; point->params[i]; i++)
        values[NAME_FIRST_PARAM + i] =
            point_has_knob(point, i) ? NAN : values[NAME_FIRST_PARAM + i];
    point_bind(&code->files, point, values, binding, &problems);
    problems_none(&problems, NULL);
    for (guint i = 0; i < declared->args->len; i++)
        if (declared_arg(declared, i)->value.text && isfinite(values[NAME_FIRST_ARG + i]))
            json_object_set_new(scalars, declared_arg(declared, i)->name,
                                json_real(values[NAME_FIRST_ARG + i]));
    return scalars;
}

bool code_is_foreign(const Code *code, const Case *item)
{
    return code->spec->is_plugin || code_variant_of(code, item);
}
