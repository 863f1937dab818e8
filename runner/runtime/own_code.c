#include "runtime/own_code.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "base/units.h"
#include "runtime/data_file.h"
#include "workload/worker.h"

Code *code_new(const Spec *spec)
{
    Code *code = g_new0(Code, 1);
    code->spec = spec;
    code->runtimes = runtimes_open(spec);
    code->files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    code->buffers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    code->unchosen_references = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (spec->declared.name && spec->own_variants->len > 0)
        code->reference = spec->own_variants->pdata[0]; // the CPU's are read first
    return code;
}

void code_free(Code *code)
{
    if (!code)
        return;
    g_hash_table_unref(code->files);
    g_hash_table_unref(code->buffers);
    g_hash_table_unref(code->unchosen_references);
    runtimes_close(&code->runtimes);
    g_free(code);
}

static const char *path_of(const Code *code, const Arg *arg, const Point *point)
{
    return template_expand(arg->file, code->spec->param_names, point->params);
}

static const DataFile *file_of(Code *code, const Arg *arg, const Point *point)
{
    const char *key =
        text_format("%u %d %s", arg->buffer.type, arg->is_raw, path_of(code, arg, point));
    if (!g_hash_table_contains(code->files, key)) {
        DataFile file = data_file_inspect(path_of(code, arg, point), arg->buffer.type, arg->is_raw);
        g_hash_table_insert(code->files, (char *)key, g_memdup2(&file, sizeof file));
        if (file.looks_like)
            code->file_warning = text_add_word(
                code->file_warning, "\n",
                text_format("%s looks like %s, but its bytes are read as raw %s; convert it with "
                            "numpy.save, or give format: raw if that is meant",
                            text_one_line(path_of(code, arg, point)), file.looks_like,
                            type_names[arg->buffer.type]));
    }
    return g_hash_table_lookup(code->files, key);
}

void code_param_values(Code *code, const Point *point, double *values, Problems *problems)
{
    const Declared *declared = &code->spec->declared;
    for (size_t i = 0; i < MAX_NAMES; i++)
        values[i] = NAN;
    for (size_t i = 0; point->params[i]; i++)
        if (parse_number(point->params[i], &values[NAME_FIRST_PARAM + i]))
            values[NAME_FIRST_PARAM + i] = NAN;
    for (guint i = 0; i < declared->args->len; i++) {
        const Arg *arg = declared_arg(declared, i);
        const DataFile *file = arg->file ? file_of(code, arg, point) : NULL;
        if (file && file->problem)
            problem_at(problems, arg->origin, "%s: %s", path_of(code, arg, point), file->problem);
        else if (file)
            values[NAME_FIRST_ARG + i] = (double)file->count;
    }
}

static double limit_of(const Formula *limit, uint32_t type, const double *values,
                       Problems *problems)
{
    if (!limit->text)
        return NAN;
    formula_value(limit, type, values, problems);
    if (!limit->expr && !type_is_float(type) && limit->bits > (uint64_t)MAX_WHOLE_NUMBER)
        problem_at(problems, limit->origin, "%s cannot be past 2^53; use a file", limit->what);
    return formula_number(limit, values);
}

static BoundBuffer bind_buffer(Code *code, const Arg *arg, const Point *point, const double *values,
                               Problems *problems)
{
    uint32_t type = arg->buffer.type;
    BoundBuffer buffer = {arg->buffer, arg->fill, limit_of(&arg->min, type, values, problems),
                          limit_of(&arg->max, type, values, problems)};
    uint64_t *count = &buffer.declared.count;
    if (arg->count.text)
        *count = formula_count(&arg->count, values, problems);
    bool has_unit_range = type_is_float(type) && arg->fill == FILL_UNIFORM;
    if (buffer.min > buffer.max || (has_unit_range && isnan(buffer.min) && buffer.max <= 0) ||
        (arg->fill == FILL_IOTA && isnan(buffer.min) && buffer.max < 0) ||
        (has_unit_range && isnan(buffer.max) && buffer.min >= 1))
        problem_at(problems, arg->origin, "%s needs a min and a max, with the min no greater",
                   arg->name);
    if (!arg->file)
        return buffer;
    const DataFile *file = file_of(code, arg, point);
    buffer.path = path_of(code, arg, point);
    buffer.offset = file->offset;
    if (arg->count.text && *count != file->count && !file->problem)
        problem_at(problems, arg->count.origin,
                   "%s has %" PRIu64 " elements, but the count of %s is %" PRIu64 " at size %s",
                   buffer.path, file->count, arg->name, *count, label_count(point->size).text);
    *count = file->count;
    return buffer;
}

static double amount_of(const Formula *amount, const double *values, Problems *problems)
{
    double number = formula_number(amount, values);
    if (amount->text && !(number >= 0 && isfinite(number)))
        problem_at(problems, amount->origin, "%s is %s at size %s; it must be a number from 0",
                   amount->what, label_exact(number).text, label_exact(values[NAME_SIZE]).text);
    return number;
}

void code_bind_point(Code *code, const Point *point, double *values, Binding *binding,
                     Problems *problems)
{
    const Declared *declared = &code->spec->declared;
    *binding = (Binding){.is_declared = declared->name != NULL};
    values[NAME_SIZE] = (double)point->size;
    for (guint i = 0; i < declared->args->len; i++)
        if (declared_arg(declared, i)->value.text)
            values[NAME_FIRST_ARG + i] = formula_number(&declared_arg(declared, i)->value, values);
    for (guint i = 0; i < declared->args->len; i++)
        if (!declared_arg(declared, i)->value.text)
            binding->buffers[binding->buffer_count++] =
                bind_buffer(code, declared_arg(declared, i), point, values, problems);
    binding->items =
        declared->items.text ? amount_of(&declared->items, values, problems) : (double)point->size;
    binding->bytes = amount_of(&declared->bytes, values, problems);
    binding->flops = amount_of(&declared->flops, values, problems);
}

static const char *params_key(const Point *point)
{
    g_autofree char *joined = g_strjoinv("\n", (char **)point->params);
    return text_keep(joined);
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

// Sets `call`, and gives the name of what it loads; or NULL, after reporting a problem.
static const char *bind_call(Code *code, const OwnVariant *variant, const Case *item,
                             BoundCall *call, Problems *problems)
{
    double values[MAX_NAMES];
    g_autofree Binding *point = g_new(Binding, 1);
    code_param_values(code, &item->point, values, problems);
    code_bind_point(code, &item->point, values, point, problems);
    add_case_values(item, values);
    *call = (BoundCall){.name = case_variant_name(item), .args[0].i = (int64_t)item->point.size};
    memcpy(call->block, item->block, sizeof call->block);
    memcpy(call->grid, item->grid, sizeof call->grid);
    if (variant->is_kernel)
        call->shared_bytes = formula_count(&variant->shared_bytes, values, problems);
    for (guint i = 0; i < variant->passed->len; i++) {
        const Passed *passed = &g_array_index(variant->passed, Passed, i);
        if (passed->kind == PASS_SCALAR)
            call->args[i] = formula_value(&passed->value, passed->type, values, problems);
    }
    VariantUse use = {variant, &item->point, values,
                      g_hash_table_lookup(code->buffers, params_key(&item->point))};
    const OpenRuntime *open = runtime_of(&code->runtimes, variant);
    Loadable loadable = open->runtime->provide(open->state, &use, problems);
    call->module = loadable.path;
    return loadable.name;
}

static const OwnVariant *own_variant_of(const Code *code, const Case *item)
{
    for (guint i = 0; i < code->spec->own_variants->len; i++) {
        const OwnVariant *variant = code->spec->own_variants->pdata[i];
        if (variant->device == item->device && variant->name == item->variant)
            return variant;
    }
    return NULL;
}

static Case cpu_reference_at(const Code *code, const Point *point, uint32_t cores)
{
    return (Case){.point = *point,
                  .variant = code->reference->name,
                  .threads = code->reference->flags & GX_THREADS ? cores : 1};
}

static const char *missing_for(const Code *code, const OwnVariant *variant)
{
    const OpenRuntime *open = runtime_of(&code->runtimes, variant);
    return open->runtime->missing(open->state, variant);
}

static const char *call_identity(const char *loaded, const BoundCall *call)
{
    g_autoptr(json_t) values = bound_call_to_json(call);
    g_autofree char *text = json_dumps(values, JSON_COMPACT);
    return text_format("%s %s", loaded, text);
}

const char *code_plan_case(Code *code, const Case *item, const char **identity, Problems *problems)
{
    const OwnVariant *variant = own_variant_of(code, item);
    const OwnVariant *reference = code->reference;
    BoundCall call;
    if (!variant)
        return NULL;
    if (missing_for(code, variant))
        return missing_for(code, variant);
    if (reference && missing_for(code, reference))
        return text_format("its reference, %s, cannot be built: %s", reference->name,
                           missing_for(code, reference));
    if (reference && reference != variant && reference->device == GX_CPU) {
        Case checker = cpu_reference_at(code, &item->point, code->spec->usable_cores);
        bind_call(code, reference, &checker, &call, problems);
    }
    if (problems->count > 0) // the variant's own call would only repeat them
        return NULL;
    const char *loaded = bind_call(code, variant, item, &call, problems);
    if (loaded && item->point.knobs)
        *identity = call_identity(loaded, &call);
    return loaded ? NULL : "it needs a build that the spec's own sizes did not";
}

static const char *point_key(const Point *point)
{
    return text_format("%" PRIu64 "\n%s", point->size, params_key(point));
}

void code_note_unchosen(Code *code, const Case *item, Problems *problems)
{
    if (item->device != GX_GPU || item->skip.reason || !code->reference ||
        own_variant_of(code, item) != code->reference)
        return;
    const char *key = point_key(&item->point);
    if (!g_hash_table_contains(code->unchosen_references, key) &&
        !code_plan_case(code, item, &(const char *){NULL}, problems))
        g_hash_table_insert(code->unchosen_references, (char *)key, g_memdup2(item, sizeof *item));
}

// Whichever case is measured first, the reference gets the knobs of the first that was planned.
static const Point *reference_point(const Run *run, size_t index)
{
    size_t first = run_first_of_problem(run, index);
    while (first < index && run_case(run, first)->skip.cause)
        first++;
    return &run_case(run, first)->point;
}

// A GPU reference needs a launch, so it borrows its first case at the point.
static const Case *gpu_reference_at(const Code *code, const Run *run, size_t index)
{
    const Point *point = &run_case(run, index)->point;
    for (index = run_first_of_problem(run, index);
         index < run->cases->len && point_same_problem(&run_case(run, index)->point, point);
         index++)
        if (own_variant_of(code, run_case(run, index)) == code->reference &&
            !run_case(run, index)->skip.reason)
            return run_case(run, index);
    return g_hash_table_lookup(code->unchosen_references, point_key(point));
}

static bool bind_module(Code *code, const Case *item, BoundCall *call, Problems *problems)
{
    return bind_call(code, own_variant_of(code, item), item, call, problems) != NULL;
}

const char *code_bind(Code *code, const Run *run, size_t index, Binding *binding)
{
    const Case *item = run_case(run, index);
    Problems problems = {0};
    g_autoptr(GError) error = NULL;
    double values[MAX_NAMES];
    code_param_values(code, &item->point, values, &problems);
    code_bind_point(code, &item->point, values, binding, &problems);
    bool bound = !own_variant_of(code, item) || bind_module(code, item, &binding->call, &problems);
    if (code->reference && code->reference->device == GX_CPU) {
        Case checker = cpu_reference_at(code, reference_point(run, index), run->machine.cpu.cores);
        bound &= bind_module(code, &checker, &binding->reference, &problems);
    } else if (code->reference) {
        const Case *checker = gpu_reference_at(code, run, index);
        bound &= checker && bind_module(code, checker, &binding->reference, &problems);
    }
    if (!problems_none(&problems, &error))
        return text_keep(error->message);
    return bound ? NULL : "its reference has no case at this point, so nothing could check it";
}

bool code_is_foreign(const Code *code, const Case *item)
{
    return code->spec->is_plugin || own_variant_of(code, item);
}

static const char *program_for(const Code *code, const OwnVariant *variant)
{
    const OpenRuntime *open = variant ? runtime_of(&code->runtimes, variant) : NULL;
    return text_keep(open ? open->runtime->worker_program(open->state) : OWN_WORKER);
}

Process code_process_of(const Code *code, const Case *item)
{
    const OwnVariant *variant = own_variant_of(code, item);
    bool is_isolated = variant ? variant->is_isolated : code->spec->is_plugin;
    return (Process){program_for(code, variant), is_isolated ? case_variant_name(item) : NULL};
}

Process code_process_of_reference(const Code *code)
{
    return (Process){program_for(code, code->reference), text_keep("the reference")};
}
