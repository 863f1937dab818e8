#include "plan/space.h"

#include <math.h>

#include "base/statistics.h"
#include "base/text.h"
#include "base/units.h"
#include "plan/launch.h"
#include "spec/only.h"
#include "spec/params.h"
#include "spec/reach.h"

// `search: auto` tries every setting unless there are more than this, or they need more builds.
// Then it tries about twice what the recorded spaces of docs/figures.md mostly need. Guesses.
enum { MOST_AUTO_SETTINGS = 2048, MOST_AUTO_BUILDS = 256, AUTO_TRIES = 200 };

// One value on an axis.
typedef struct {
    double number; // first, for sorting; NaN for a word or an expression
    const char *text;
    guint index; // in the spec's list
} Level;

static const Level *level_at(const Space *space, uint32_t axis, uint32_t place)
{
    return &g_array_index(space->levels[axis], Level, place);
}

static double number_in(const char *text)
{
    double number = 0;
    return parse_number(text, &number) ? NAN : number;
}

// Takes the levels. An axis with one of them is left out.
static void add_axis(Space *space, Setting setting, GArray *levels)
{
    Lattice *lattice = &space->lattice;
    if (levels->len < 2) {
        g_array_unref(levels);
        return;
    }
    uint32_t axis = lattice->axis_count++;
    bool is_numeric = true;
    for (guint i = 0; i < levels->len; i++)
        is_numeric &= !isnan(g_array_index(levels, Level, i).number);
    space->axes[axis] = setting;
    space->levels[axis] = levels;
    lattice->lengths[axis] = levels->len;
    if (!is_numeric)
        return;
    g_array_sort(levels, compare_doubles);
    lattice->numbers[axis] = g_new(double, levels->len);
    for (guint i = 0; i < levels->len; i++)
        lattice->numbers[axis][i] = level_at(space, axis, i)->number;
}

static void add_knob_axes(Space *space, uint32_t knobs)
{
    const Spec *spec = space->spec;
    for (size_t param = 0; spec->param_names[param]; param++) {
        if (!(knobs >> param & 1))
            continue;
        GArray *levels = g_array_new(FALSE, FALSE, sizeof(Level));
        for (guint i = 0; i < param_axis_length(spec, param); i++) {
            const char *text = spec->params[param]->pdata[i];
            g_array_append_val(levels, ((Level){number_in(text), text, i}));
        }
        add_axis(space, (Setting)(SETTING_FIRST_KNOB + param), levels);
    }
}

static void add_launch_axis(Space *space, const VariantChoice *variant, Setting setting)
{
    GArray *levels = g_array_new(FALSE, FALSE, sizeof(Level));
    for (guint i = 0; i < launch_axis_length(space->spec, variant, setting); i++) {
        const Extent *extent = launch_extent(space->spec, variant, setting, i);
        bool is_number =
            extent->text && !extent->formulas[0] && !extent->formulas[1] && !extent->formulas[2];
        double product = extent->numbers[0] * extent->numbers[1] * extent->numbers[2];
        g_array_append_val(levels, ((Level){is_number ? product : NAN, extent->text, i}));
    }
    add_axis(space, setting, levels);
}

// A parameter that follows named settings has no axis, so its leader stands for it.
static uint32_t leading_knobs(const Spec *spec, uint32_t params)
{
    uint32_t knobs = 0;
    for (size_t i = 0; spec->param_names[i]; i++)
        if (params >> i & 1)
            knobs |=
                1U << (spec->leaders[i] ? (size_t)name_index(spec->param_names, spec->leaders[i])
                                        : i);
    return knobs & spec->knobs;
}

// Only its runtime knows which parameters an interpreted function takes.
static uint32_t knobs_that_change_call(Code *code, const OwnVariant *variant, const Point *point)
{
    const Spec *spec = code->spec;
    const char *usual = code_identity_at(code, variant, point);
    uint32_t knobs = 0;
    for (size_t param = 0; spec->param_names[param]; param++)
        for (guint i = 1; point_has_knob(point, param) && !(knobs >> param & 1) &&
                          i < param_axis_length(spec, param);
             i++) {
            Point other = *point;
            other.params[param] = spec->params[param]->pdata[i];
            params_follow_leaders(spec, &other);
            knobs |= (uint32_t)(code_identity_at(code, variant, &other) != usual) << param;
        }
    return knobs;
}

static uint32_t knobs_that_reach(Code *code, const VariantChoice *variant, const Case *like)
{
    const Spec *spec = code->spec;
    const OwnVariant *own = variant->own;
    uint32_t params = ~0U;
    if (own)
        params = (int)own->language < COMPILED_LANGUAGE_COUNT
                     ? reach_of_call(spec, own)
                     : knobs_that_change_call(code, own, &like->point);
    for (Setting setting = SETTING_BLOCK; like->device == GX_GPU && setting <= SETTING_GRID;
         setting++)
        for (guint i = 0; i < launch_axis_length(spec, variant, setting); i++)
            for (size_t axis = 0; axis < 3; axis++)
                params |=
                    reach_of_expr(spec, launch_extent(spec, variant, setting, i)->formulas[axis]);
    return leading_knobs(spec, params);
}

Case space_pick(const Space *space, uint32_t setting)
{
    Case pick = space->like;
    uint32_t places[MAX_AXES];
    lattice_places(&space->lattice, setting, places);
    for (uint32_t axis = 0; axis < space->lattice.axis_count; axis++) {
        const char *text = level_at(space, axis, places[axis])->text;
        if (space->axes[axis] >= SETTING_FIRST_KNOB)
            pick.point.params[space->axes[axis] - SETTING_FIRST_KNOB] = text;
        else
            *(space->axes[axis] == SETTING_BLOCK ? &pick.launch.block : &pick.launch.grid) = text;
    }
    params_follow_leaders(space->spec, &pick.point);
    return pick;
}

bool space_find(const Space *space, const Case *item, uint32_t *setting)
{
    uint32_t places[MAX_AXES] = {0};
    for (uint32_t axis = 0; axis < space->lattice.axis_count; axis++) {
        const char *value = setting_value(item, space->axes[axis]);
        for (;; places[axis]++) {
            if (places[axis] == space->lattice.lengths[axis])
                return false;
            const char *text = level_at(space, axis, places[axis])->text;
            if (g_strcmp0(text ? text : "auto", value) == 0)
                break;
        }
    }
    *setting = lattice_setting(&space->lattice, places);
    return true;
}

// What `where` is given, as one setting follows another.
typedef struct {
    const Space *space;
    const VariantChoice *variant;
    double values[MAX_NAMES];
    uint32_t places[MAX_AXES];
    guint extents[2];            // by SETTING_BLOCK and SETTING_GRID, in the spec's lists
    double *numbers[MAX_PARAMS]; // each knob's values, in the spec's order
    uint32_t moved[MAX_AXES];    // a bit for each parameter that an axis moves
} Sieve;

static Sieve sieve_begin(Code *code, const Space *space, const VariantChoice *variant)
{
    const Spec *spec = space->spec;
    Sieve sieve = {space, variant};
    Problems problems = {0}; // which planning will report
    point_param_values(&code->files, &space->like.point, sieve.values, &problems);
    problems_none(&problems, NULL);
    sieve.values[NAME_SIZE] = (double)space->like.point.size;
    sieve.values[NAME_THREADS] = space->like.device == GX_CPU ? (double)space->like.threads : NAN;
    for (size_t param = 0; spec->param_names[param]; param++) {
        sieve.numbers[param] = g_new(double, spec->params[param]->len);
        for (guint i = 0; i < spec->params[param]->len; i++)
            sieve.numbers[param][i] = number_in(spec->params[param]->pdata[i]);
        for (uint32_t axis = 0; axis < space->lattice.axis_count; axis++)
            if (space->axes[axis] >= SETTING_FIRST_KNOB &&
                leading_knobs(spec, 1U << param) == 1U << (space->axes[axis] - SETTING_FIRST_KNOB))
                sieve.moved[axis] |= 1U << param;
    }
    return sieve;
}

static void sieve_clear(Sieve *sieve)
{
    for (size_t param = 0; param < MAX_PARAMS; param++)
        g_free(sieve->numbers[param]);
}

static bool passes_where(Sieve *sieve, uint32_t setting)
{
    const Space *space = sieve->space;
    const Spec *spec = space->spec;
    if (!spec->where)
        return true;
    lattice_places(&space->lattice, setting, sieve->places);
    for (uint32_t axis = 0; axis < space->lattice.axis_count; axis++) {
        guint index = level_at(space, axis, sieve->places[axis])->index;
        if (space->axes[axis] < SETTING_FIRST_KNOB)
            sieve->extents[space->axes[axis]] = index;
        for (size_t param = 0; sieve->moved[axis] >> param; param++)
            if (sieve->moved[axis] >> param & 1)
                sieve->values[NAME_FIRST_PARAM + param] = sieve->numbers[param][index];
    }
    point_scalar_values(spec, sieve->values);
    for (Setting each = SETTING_BLOCK; space->like.device == GX_GPU && each <= SETTING_GRID; each++)
        launch_evaluate(launch_extent(spec, sieve->variant, each, sieve->extents[each]), each,
                        sieve->values, (double[3]){0});
    return spec_where_allows(spec, sieve->values);
}

static bool is_chosen(Space *space, const Run *run, uint32_t setting)
{
    if (space->spec->only->len == 0)
        return true;
    Case pick = space_pick(space, setting);
    if (only_chooses(space->spec->only, &pick, run))
        return true;
    space->first_unchosen = space->has_unchosen ? space->first_unchosen : setting;
    space->has_unchosen = true;
    return false;
}

// The last axes are knobs that only `where` reads. The `alike` settings that differ in those alone
// would make the same call, so only the first that is allowed is taken.
static void find_allowed(Space *space, Sieve *sieve, const Run *run, uint32_t alike)
{
    uint32_t count = lattice_count(&space->lattice);
    for (uint32_t setting = 0; setting < count; setting++)
        if (passes_where(sieve, setting) && is_chosen(space, run, setting)) {
            g_array_append_val(space->lattice.allowed, setting);
            setting += alike - 1 - setting % alike;
        }
}

// Transfers only hide what a setting changes, so a search takes the leanest mode that it may.
static Mode take_leanest(ModeSet *left)
{
    Mode leanest = MODE_COUNT;
    for (Mode mode = 0; mode < MODE_COUNT; mode++)
        if (*left & mode_set_of(mode) && mode_is_leaner(mode, leanest))
            leanest = mode;
    *left &= ~mode_set_of(leanest);
    return leanest;
}

static ModeSet modes_served(const Spec *spec, const VariantChoice *variant, uint32_t device)
{
    g_autoptr(GArray) modes = spec_modes_on(spec, device);
    ModeSet all = 0;
    ModeSet served = 0;
    for (guint i = 0; i < modes->len; i++) {
        Mode mode = g_array_index(modes, Mode, i);
        all |= mode_set_of(mode);
        served |= own_variant_declines(variant->own, mode) ? 0 : mode_set_of(mode);
    }
    return served ? served : all;
}

static double count_knob_settings(const Spec *spec, uint32_t knobs)
{
    double count = 1;
    for (size_t param = 0; spec->param_names[param]; param++)
        count *= knobs >> param & 1 ? param_axis_length(spec, param) : 1;
    return count;
}

static bool needs_search(const Space *space, const VariantChoice *variant)
{
    const Spec *spec = space->spec;
    double count = space->lattice.allowed->len;
    if (spec->search != SEARCH_AUTO)
        return count > spec->search;
    uint32_t compiled = variant->own ? leading_knobs(spec, reach_of_code(spec, variant->own)) : 0;
    double builds = count_knob_settings(spec, compiled);
    return count > MOST_AUTO_SETTINGS || fmin(count, builds) > MOST_AUTO_BUILDS;
}

static const VariantChoice *variant_of(const Spec *spec, const Case *item)
{
    const VariantChoice *variant = (const VariantChoice *)spec->sides[item->device].variants->data;
    while (!g_str_equal(variant->name, item->variant))
        variant++;
    return variant;
}

// With the first value of each knob, and the first launch.
static Case first_pick(const Spec *spec, const VariantChoice *variant, const Case *like)
{
    Case pick = {.point = like->point,
                 .device = like->device,
                 .variant = variant->name,
                 .threads = like->threads};
    for (size_t param = 0; spec->param_names[param]; param++)
        if (point_has_knob(&pick.point, param))
            pick.point.params[param] = spec->params[param]->pdata[0];
    if (like->device == GX_GPU)
        pick.launch = (Launch){launch_extent(spec, variant, SETTING_BLOCK, 0)->text,
                               launch_extent(spec, variant, SETTING_GRID, 0)->text};
    return pick;
}

Space *space_new(Code *code, const Run *run, const Case *like)
{
    const Spec *spec = code->spec;
    const VariantChoice *variant = variant_of(spec, like);
    Space *space = g_new(Space, 1);
    *space = (Space){spec,
                     first_pick(spec, variant, like),
                     {.allowed = g_array_new(FALSE, FALSE, sizeof(uint32_t))}};
    uint32_t knobs = knobs_that_reach(code, variant, &space->like);
    add_knob_axes(space, knobs);
    for (Setting setting = SETTING_BLOCK; like->device == GX_GPU && setting <= SETTING_GRID;
         setting++)
        add_launch_axis(space, variant, setting);
    uint32_t distinct = lattice_count(&space->lattice);
    add_knob_axes(space, leading_knobs(spec, reach_of_expr(spec, spec->where)) & ~knobs);
    Sieve sieve = sieve_begin(code, space, variant);
    ModeSet modes = modes_served(spec, variant, like->device);
    do {
        space->like.mode = take_leanest(&modes);
        find_allowed(space, &sieve, run, lattice_count(&space->lattice) / distinct);
    } while (modes && space->has_unchosen && space->lattice.allowed->len == 0);
    sieve_clear(&sieve);
    space->is_searched = needs_search(space, variant);
    space->like.space = space->is_searched ? space->lattice.allowed->len : 0;
    return space;
}

void space_free(Space *space)
{
    for (uint32_t axis = 0; axis < space->lattice.axis_count; axis++) {
        g_array_unref(space->levels[axis]);
        g_free(space->lattice.numbers[axis]);
    }
    g_array_unref(space->lattice.allowed);
    g_free(space);
}

double space_bound(const Spec *spec, const VariantChoice *variant)
{
    return count_knob_settings(spec, spec->knobs) *
           launch_axis_length(spec, variant, SETTING_BLOCK) *
           launch_axis_length(spec, variant, SETTING_GRID);
}

// With no search, spaces only spare planning the knobs' values that `where` rules out.
bool spaces_are_large(const Spec *spec)
{
    if (spec->search == SEARCH_ALL)
        return count_knob_settings(spec, spec->knobs) > MOST_AUTO_BUILDS;
    for (uint32_t device = GX_CPU; device <= GX_GPU; device++) {
        const GArray *variants = spec->sides[device].variants;
        for (guint i = 0; i < variants->len; i++)
            if (space_bound(spec, &g_array_index(variants, VariantChoice, i)) >
                MIN(MOST_AUTO_BUILDS, space_most_planned(spec)))
                return true;
    }
    return false;
}

uint32_t space_most_tries(const Spec *spec)
{
    return spec->search == SEARCH_AUTO ? AUTO_TRIES : spec->search;
}

uint32_t space_most_planned(const Spec *spec)
{
    return spec->search == SEARCH_AUTO ? MOST_AUTO_SETTINGS : spec->search;
}
