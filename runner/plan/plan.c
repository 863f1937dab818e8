#include "plan/plan.h"

#include <math.h>
#include <string.h>

#include "base/statistics.h"
#include "base/text.h"
#include "base/units.h"
#include "plan/fit.h"
#include "spec/axis.h"
#include "spec/only.h"

enum { DEFAULT_BLOCK = 256 };

typedef struct {
    const Spec *spec;
    Code *code;
    Worker *worker;
    Run *run;
    GHashTable *ids;
    GError **error;
    Problems problems;
    Survey point;               // the current one, with no variant
    double values[MAX_NAMES];   // for expressions
    uint64_t cpu_scratch_bytes; // the most that any of the point's cases takes
    bool has_valid_point;
    const char *invalid_point_reason;
    unsigned modes; // a bit for each Mode to plan
    uint32_t refinement;
    Binding binding; // the current point's
} Planner;

static const Extent variants_choice;
static const Point unshaped_point = {.items = NAN, .bytes = NAN, .flops = NAN, .output_bytes = NAN};

// An axis that a variant does not use does not multiply its cases.
static size_t axis_length(const GArray *axis, const VariantChoice *variant, uint32_t flag)
{
    return variant->flags & flag ? axis->len : 1;
}

static const Extent *extent_at(const GArray *axis, const VariantChoice *variant, uint32_t flag,
                               size_t index)
{
    return variant->flags & flag ? &g_array_index(axis, Extent, index) : &variants_choice;
}

static const GArray *blocks_of(const Spec *spec, const VariantChoice *variant)
{
    return variant->blocks ? variant->blocks : spec->blocks;
}

static const GArray *grids_of(const Spec *spec, const VariantChoice *variant)
{
    return variant->grids ? variant->grids : spec->grids;
}

// A mistake at a size that refinement chose only leaves that size out. Gives true if there is none.
static bool is_sound(Planner *planner)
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

static bool passes_where(const Planner *planner)
{
    Expr *where = planner->spec->where;
    if (!where || expr_lacks_value(where, planner->values))
        return true;
    double value = expr_evaluate(where, planner->values);
    return value != 0 && !isnan(value);
}

static void set_extent_values(double *values, const double *dimensions)
{
    values[0] = dimensions ? dimensions[0] * dimensions[1] * dimensions[2] : NAN;
    for (size_t axis = 0; axis < 3; axis++)
        values[1 + axis] = dimensions ? dimensions[axis] : NAN;
}

static Survey begin_case(const Planner *planner, uint32_t device, const VariantChoice *variant)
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

// A point that cannot fit is not offered to the variant, whose arithmetic might overflow on it.
static bool consult_variant(Planner *planner, Survey *survey)
{
    Case trial = survey->item;
    if (!survey->item.skip_reason)
        survey->item.skip_reason = fit_memory(&trial, survey, 0, &planner->run->machine);
    return survey->item.skip_reason ||
           worker_survey(planner->worker, survey, &planner->binding, planner->error);
}

// Gives false after a mistake in the spec.
static bool add_case(Planner *planner, const Survey *survey, Mode mode)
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
    if (!(planner->modes & 1U << mode) || !is_chosen(planner->spec, &item))
        return true;
    // Code that lacks only a GPU is still compiled, so that its mistakes show on any machine.
    if (!planner->point.item.skip_reason &&
        (!item.skip_reason || item.skip_reason == run->machine.no_gpu_reason)) {
        const char *unbuildable = code_plan_case(planner->code, &item, &planner->problems);
        item.skip_reason = item.skip_reason ? item.skip_reason : unbuildable;
    }
    if (!is_sound(planner))
        return planner->refinement > 0;
    // auto may resolve to a listed value, and so to a case that is there already.
    if (!(item.refinement && item.skip_reason) && g_hash_table_add(planner->ids, (char *)item.id))
        run_add_case(run, &item);
    return true;
}

static bool has_mode(const Spec *spec, Mode mode)
{
    for (guint i = 0; i < spec->modes->len; i++)
        if (g_array_index(spec->modes, Mode, i) == mode)
            return true;
    return false;
}

static bool plan_cpu_variant(Planner *planner, const VariantChoice *variant)
{
    const GArray *threads = planner->spec->threads;
    set_extent_values(planner->values + NAME_BLOCK, NULL);
    set_extent_values(planner->values + NAME_GRID, NULL);
    for (size_t i = 0; i < axis_length(threads, variant, GX_THREADS); i++) {
        Survey survey = begin_case(planner, GX_CPU, variant);
        survey.item.threads =
            variant->flags & GX_THREADS ? (uint32_t)g_array_index(threads, double, i) : 1;
        planner->values[NAME_THREADS] = survey.item.threads;
        if (!passes_where(planner))
            continue;
        if (!consult_variant(planner, &survey) || !add_case(planner, &survey, MODE_CPU) ||
            (has_mode(planner->spec, MODE_FIRST_CALL) &&
             !add_case(planner, &survey, MODE_FIRST_CALL)))
            return false;
    }
    return true;
}

// `dimensions` stay zero, and its names have no value, where the extent is not known.
static void evaluate_extent(Planner *planner, const Extent *extent, size_t name, double *dimensions)
{
    bool known = extent->text && extent_evaluate(extent, planner->values, dimensions);
    if (!known)
        memset(dimensions, 0, 3 * sizeof *dimensions);
    set_extent_values(planner->values + name, known ? dimensions : NULL);
}

static bool store_extent(Planner *planner, const Extent *extent, size_t name, uint32_t *stored)
{
    const double *dimensions = planner->values + name + 1;
    bool known = extent->text && !isnan(dimensions[0]);
    for (size_t axis = 0; known && axis < 3; axis++) {
        double value = dimensions[axis];
        if (!(value >= 1) || isinf(value) || value != round(value)) {
            problem_at(&planner->problems, extent->origin,
                       "%s is %s at size %s; it must be a whole number from 1, as ceil() gives",
                       extent->text, label_exact(value).text,
                       label_exact(planner->values[NAME_SIZE]).text);
            return is_sound(planner);
        }
        stored[axis] = value <= UINT32_MAX ? (uint32_t)value : 0;
    }
    return true;
}

static void widen(const uint32_t *extent, double *dimensions)
{
    for (size_t axis = 0; axis < 3; axis++)
        dimensions[axis] = extent[axis];
}

// A grid's formula may use the block even when that is the variant's choice.
static bool borrow_variants_block(Planner *planner, const VariantChoice *variant, Survey survey)
{
    double block[3];
    if (variant->own)
        memcpy(survey.item.block, (uint32_t[]){DEFAULT_BLOCK, 1, 1}, sizeof survey.item.block);
    else if (!consult_variant(planner, &survey))
        return false;
    widen(survey.item.block, block);
    set_extent_values(planner->values + NAME_BLOCK, block[0] > 0 ? block : NULL);
    return true;
}

// The user's own variant makes no choice, so it gets one thread for each item.
static bool choose_own_launch(Planner *planner, const VariantChoice *variant, Case *item)
{
    if (!variant->own || !(variant->flags & GX_BLOCK) || planner->point.item.skip_reason)
        return true;
    if (item->block[0] == 0)
        memcpy(item->block, (uint32_t[]){DEFAULT_BLOCK, 1, 1}, sizeof item->block);
    if (!(variant->flags & GX_GRID) || item->grid[0] != 0)
        return true;
    if (item->block[1] * item->block[2] > 1)
        problem_at(&planner->problems, variant->own->node->origin,
                   "a block of more dimensions needs a grid, as in {x: ceil(size / block_x), y: "
                   "ceil(size / block_y)}");
    double blocks = ceil(fmax(item->point.items, 1) / item->block[0]);
    memcpy(item->grid, (uint32_t[]){(uint32_t)fmin(blocks, UINT32_MAX), 1, 1}, sizeof item->grid);
    return is_sound(planner);
}

static bool plan_launch(Planner *planner, const VariantChoice *variant, const Extent *block,
                        const Extent *grid)
{
    const Gpu *gpu = &planner->run->machine.gpu;
    Survey survey = begin_case(planner, GX_GPU, variant);
    Case *item = &survey.item;
    double threads[3];
    double blocks[3];
    evaluate_extent(planner, block, NAME_BLOCK, threads);
    if (grid->text && !block->text && !borrow_variants_block(planner, variant, survey))
        return false;
    evaluate_extent(planner, grid, NAME_GRID, blocks);
    if (!passes_where(planner))
        return true;
    if (!store_extent(planner, block, NAME_BLOCK, item->block) ||
        !store_extent(planner, grid, NAME_GRID, item->grid))
        return planner->refinement > 0;
    item->launch = text_add_word(block->text ? text_format("block=%s", block->text) : NULL, "/",
                                 grid->text ? text_format("grid=%s", grid->text) : NULL);
    if (!item->skip_reason && ((block->text && threads[0] == 0) || (grid->text && blocks[0] == 0)))
        item->skip_reason = "its block or grid needs a value that this case lacks";
    if (!item->skip_reason)
        item->skip_reason = fit_launch(threads, blocks, gpu);
    if (!choose_own_launch(planner, variant, item))
        return planner->refinement > 0;
    if (!consult_variant(planner, &survey))
        return false;
    widen(item->block, threads);
    widen(item->grid, blocks);
    if (!item->skip_reason)
        item->skip_reason = fit_launch(threads, blocks, gpu);
    for (guint i = 0; i < planner->spec->modes->len; i++)
        if (!add_case(planner, &survey, g_array_index(planner->spec->modes, Mode, i)))
            return false;
    return true;
}

static bool plan_gpu_variant(Planner *planner, const VariantChoice *variant)
{
    const Spec *spec = planner->spec;
    planner->values[NAME_THREADS] = NAN;
    for (size_t i = 0; i < axis_length(blocks_of(spec, variant), variant, GX_BLOCK); i++)
        for (size_t j = 0; j < axis_length(grids_of(spec, variant), variant, GX_GRID); j++)
            if (!plan_launch(planner, variant,
                             extent_at(blocks_of(spec, variant), variant, GX_BLOCK, i),
                             extent_at(grids_of(spec, variant), variant, GX_GRID, j)))
                return false;
    return true;
}

// A point that `where` rules out by itself need not make sense.
static bool bind_point(Planner *planner, const Point *point, bool *is_wanted)
{
    code_param_values(planner->code, point, planner->values, &planner->problems);
    code_bind_point(planner->code, point, planner->values, &planner->binding, &planner->problems);
    *is_wanted = !planner->binding.is_declared || passes_where(planner);
    if (!*is_wanted) {
        problems_none(&planner->problems, NULL);
        planner->has_valid_point = true;
    }
    return is_sound(planner);
}

static bool plan_point(Planner *planner, const Point *point)
{
    bool is_wanted = false;
    planner->point = (Survey){.item.point = *point};
    planner->cpu_scratch_bytes = 0;
    if (!bind_point(planner, point, &is_wanted))
        return planner->refinement > 0;
    if (!is_wanted)
        return true;
    if (!worker_survey(planner->worker, &planner->point, &planner->binding, planner->error))
        return false;
    const Case *shaped = &planner->point.item;
    planner->has_valid_point |= !shaped->skip_reason;
    planner->invalid_point_reason = shaped->skip_reason;
    code_note_buffers(planner->code, &shaped->point, &planner->binding);
    for (size_t i = 0; shaped->point.params[i]; i++) // auto has now been resolved
        if (parse_number(shaped->point.params[i], &planner->values[NAME_FIRST_PARAM + i]))
            planner->values[NAME_FIRST_PARAM + i] = NAN;
    for (size_t device = GX_CPU; device <= GX_GPU; device++) {
        const GArray *variants = planner->spec->sides[device].variants;
        for (guint i = 0; i < variants->len; i++)
            if (!(device == GX_CPU ? plan_cpu_variant : plan_gpu_variant)(
                    planner, &g_array_index(variants, VariantChoice, i)))
                return false;
    }
    return true;
}

// The spec's numbers, and the sizes that this point's files give.
static GArray *sizes_at(Planner *planner, const Point *point)
{
    const GArray *formulas = planner->spec->size_formulas;
    GArray *sizes = g_array_copy(planner->spec->sizes);
    code_param_values(planner->code, point, planner->values, &planner->problems);
    for (guint i = 0; i < formulas->len && planner->problems.count == 0; i++) {
        const Formula *formula = &g_array_index(formulas, Formula, i);
        double size = (double)formula_count(formula, planner->values, &planner->problems);
        if (size == 0 && planner->problems.count == 0)
            problem_at(&planner->problems, formula->origin, "%s is 0, and a size must be from 1",
                       formula->text);
        g_array_append_val(sizes, size);
    }
    if (formulas->len > 0)
        g_array_sort(sizes, compare_doubles);
    return sizes;
}

// Takes each value of parameter `index` and those after it, and then each size.
static bool plan_points(Planner *planner, Point point, size_t index)
{
    const Spec *spec = planner->spec;
    bool planned = true;
    if (planner->run->param_names[index]) {
        for (guint i = 0; planned && i < spec->params[index]->len; i++) {
            point.params[index] = spec->params[index]->pdata[i];
            planned = plan_points(planner, point, index + 1);
        }
        return planned;
    }
    g_autoptr(GArray) sizes = sizes_at(planner, &point);
    planned = is_sound(planner);
    for (guint i = 0; planned && i < sizes->len; i++) {
        point.size = (uint64_t)g_array_index(sizes, double, i);
        planned = plan_point(planner, &point);
    }
    return planned;
}

static double count_cases(const Spec *spec)
{
    double each_point = 0;
    for (size_t device = GX_CPU; device <= GX_GPU; device++)
        for (guint i = 0; i < spec->sides[device].variants->len; i++) {
            const VariantChoice *variant =
                &g_array_index(spec->sides[device].variants, VariantChoice, i);
            each_point += device == GX_CPU
                              ? (double)axis_length(spec->threads, variant, GX_THREADS) *
                                    (1 + has_mode(spec, MODE_FIRST_CALL))
                              : (double)axis_length(blocks_of(spec, variant), variant, GX_BLOCK) *
                                    (double)axis_length(grids_of(spec, variant), variant, GX_GRID) *
                                    spec->modes->len;
        }
    double points = spec->sizes->len + spec->size_formulas->len;
    for (size_t i = 0; i < MAX_PARAMS && spec->params[i]; i++)
        points *= spec->params[i]->len;
    return points * fmax(each_point, 1);
}

// The best CPU case when both sides run; otherwise the first variant that runs, on one thread.
static Baseline automatic_baseline(const Run *run)
{
    const Case *first[2] = {NULL, NULL};
    for (guint i = 0; i < run->cases->len; i++) {
        const Case *item = run_case(run, i);
        const Case *best = first[item->device];
        if (!item->skip_reason &&
            (!best || (item->variant == best->variant && item->threads < best->threads)))
            first[item->device] = item;
    }
    if (!first[GX_CPU] == !first[GX_GPU])
        return (Baseline){.kind = BASELINE_BEST};
    const Case *item = first[GX_CPU] ? first[GX_CPU] : first[GX_GPU];
    return (Baseline){BASELINE_VARIANT, item->device, item->variant, item->threads, NULL, NULL};
}

static Run *begin_run(const Spec *spec, const Worker *worker, const Cpu *cpu)
{
    const Description *workload = &worker->description;
    Run *run = run_new();
    run->name = spec->name;
    run->title = spec->title;
    run->workload = workload->name;
    run->libraries = workload->libraries;
    run->rounds = spec->method.rounds;
    run->cache = cache_names[spec->method.cache];
    run->machine = worker->machine;
    run->machine.cpu = *cpu;
    if (!run->machine.no_gpu_reason)
        run->machine.no_gpu_reason = workload->no_gpu_module_reason;
    size_t swept = 0;
    for (guint i = 0; i < workload->params->len; i++) {
        run->param_names[i] = g_array_index(workload->params, ParamInfo, i).name;
        if (spec->params[i]->len > 1)
            run->swept_names[swept++] = run->param_names[i];
    }
    return run;
}

static const char *why_no_case(const Planner *planner)
{
    if (!planner->has_valid_point)
        return planner->invalid_point_reason;
    if (planner->run->cases->len > 0)
        return NULL;
    if (planner->spec->only->len > 0)
        return "none has all the parts that only asks for; gpuexp check lists their ids";
    return planner->spec->where ? "none satisfies where"
                                : "the workload has no variant for that side";
}

Run *plan_run(Code *code, Worker *worker, const Cpu *cpu, GError **error)
{
    const Spec *spec = code->spec;
    g_autoptr(Run) run = begin_run(spec, worker, cpu);
    if (code->reference)
        run->reference =
            text_format("%s/%s", device_names[code->reference->device], code->reference->name);
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    Planner planner = {.spec = spec,
                       .code = code,
                       .worker = worker,
                       .run = run,
                       .ids = ids,
                       .error = error,
                       .modes = ~0U};
    Origin file = {text_keep(spec->path), 0, 0};
    bool lacks_only_a_gpu = !spec->sides[GX_CPU].enabled && run->machine.no_gpu_reason;
    if (count_cases(spec) > MAX_CASES)
        problem_at(&planner.problems, file, "its axes make %.0f cases; the limit is a million",
                   count_cases(spec));
    else if (!plan_points(&planner, unshaped_point, 0))
        return NULL;
    else if (why_no_case(&planner) && !(lacks_only_a_gpu && planner.has_valid_point))
        problem_at(&planner.problems, file, "no case is left: %s", why_no_case(&planner));
    run->baseline = spec->baseline.kind == BASELINE_AUTO ? automatic_baseline(run) : spec->baseline;
    return problems_none(&planner.problems, error) ? g_steal_pointer(&run) : NULL;
}

bool plan_more(Code *code, Worker *worker, Run *run, const GArray *points, GError **error)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    const Spec *spec = code->spec;
    Planner planner = {
        spec, code, worker, run, ids, error, .refinement = run->refinement.passes + 1};
    for (guint i = 0; i < points->len; i++) {
        const ExtraPoint *extra = &g_array_index(points, ExtraPoint, i);
        Point point = unshaped_point;
        point.size = extra->point.size;
        for (size_t param = 0; run->param_names[param]; param++)
            point.params[param] = spec->params[param]->len > 1 ? extra->point.params[param]
                                                               : spec->params[param]->pdata[0];
        planner.modes = extra->modes;
        if (!plan_point(&planner, &point))
            return false;
    }
    run_sort_cases(run);
    return true;
}
