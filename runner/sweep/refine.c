#include "sweep/refine.h"

#include <inttypes.h>
#include <math.h>

#include "analyse/analysis.h"
#include "analyse/next_sizes.h"
#include "base/text.h"

#define CAUTION 1.15 // on the estimate of a pass's time
// Crossings that are not the answer's own get no later pass to themselves, and fill a pass only up
// to this share of what is left.
#define SIDE_SHARE 0.6

enum { MAX_FINER = 3 };

// What one of the spec's points cost to measure, over all its rounds.
typedef struct {
    double size, prepare_s;
    double mode_s[MODE_FIRST_CALL + 1];
} Cost;

typedef struct {
    const Run *run;
    const Budget *budget;
    unsigned base;            // in which the spec's sizes are round
    GHashTable *costs;        // for each set of parameter values, a GArray of Cost by rising size
    GHashTable *taken;        // the points that the run has
    GHashTable *chosen_sizes; // in this pass, for each set of parameter values and mode
    GHashTable *places;       // of each chosen point in `points`, from 1
    GArray *points;
    double cost_s;
} Chooser;

static const char *group_of(const Chooser *chooser, const Case *item)
{
    return run_group_label(chooser->run, &item->point, NULL);
}

static const char *point_key(const Chooser *chooser, const Case *item, uint64_t size)
{
    return text_format("%s|%" PRIu64, group_of(chooser, item), size);
}

static GArray *array_at(GHashTable *table, const char *key, guint element_bytes)
{
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, (char *)key, g_array_new(FALSE, TRUE, element_bytes));
    return g_hash_table_lookup(table, key);
}

static void note_case(Chooser *chooser, size_t index)
{
    const Case *item = run_case(chooser->run, index);
    const GArray *rounds = run_rounds(chooser->run, index);
    uint64_t size = item->point.size;
    g_hash_table_add(chooser->taken, (char *)point_key(chooser, item, size));
    if (item->refinement > 0)
        return;
    if (size >= 64 && (size & (size - 1)) == 0)
        chooser->base = 2;
    GArray *costs = array_at(chooser->costs, group_of(chooser, item), sizeof(Cost));
    if (costs->len == 0 || g_array_index(costs, Cost, costs->len - 1).size != (double)size)
        g_array_append_val(costs, ((Cost){.size = (double)size}));
    Cost *cost = &g_array_index(costs, Cost, costs->len - 1);
    for (guint i = 0; i < rounds->len; i++) {
        const Round *round = &g_array_index(rounds, Round, i);
        bool shares_bench = item->mode != MODE_FIRST_CALL;
        double shared_s = shares_bench ? fmax(round->prepare_s, 0) : 0;
        cost->prepare_s += shared_s;
        cost->mode_s[item->mode] += round_own_time_s(round) - shared_s +
                                    (shares_bench ? 0 : chooser->budget->first_call_process_s);
    }
}

static double cost_of_modes(const Cost *cost, unsigned modes)
{
    double cost_s = modes ? cost->prepare_s : 0;
    for (Mode mode = MODE_CPU; mode <= MODE_FIRST_CALL; mode++)
        cost_s += modes & 1U << mode ? cost->mode_s[mode] : 0;
    return cost_s;
}

// By a straight line between its neighbours, which errs high for work that grows faster.
static double estimate_cost_s(const Chooser *chooser, const Case *like, double size, unsigned modes)
{
    const GArray *costs = g_hash_table_lookup(chooser->costs, group_of(chooser, like));
    const Cost *above = (const Cost *)costs->data;
    while (above->size < size && above + 1 < (const Cost *)costs->data + costs->len)
        above++;
    const Cost *below = above == (const Cost *)costs->data ? above : above - 1;
    double share = below == above ? 0 : (size - below->size) / (above->size - below->size);
    return (1 - share) * cost_of_modes(below, modes) + share * cost_of_modes(above, modes);
}

// Gives what adding the case's mode at this size would cost; and adds it if `commits`.
static double want(Chooser *chooser, const Case *like, uint64_t size, bool commits)
{
    const char *key = point_key(chooser, like, size);
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(chooser->places, key));
    unsigned had = place ? g_array_index(chooser->points, ExtraPoint, place - 1).modes : 0;
    unsigned modes = had | 1U << like->mode;
    if (like->device == GX_GPU)
        modes |= 1U << MODE_RESIDENT; // break_even_calls needs it
    if (commits && !place) {
        ExtraPoint point = {like->point, 0};
        point.point.size = size;
        place = g_array_append_val(chooser->points, point)->len;
        g_hash_table_insert(chooser->places, (char *)key, GSIZE_TO_POINTER(place));
    }
    if (commits)
        g_array_index(chooser->points, ExtraPoint, place - 1).modes = modes;
    return estimate_cost_s(chooser, like, (double)size, modes) -
           estimate_cost_s(chooser, like, (double)size, had);
}

static uint64_t free_size(const Chooser *chooser, const Case *like, double size, double slack)
{
    for (unsigned finer = 0; finer <= MAX_FINER; finer++) {
        uint64_t rounded = round_size(size, slack, chooser->base, finer);
        if (!g_hash_table_contains(chooser->taken, point_key(chooser, like, rounded)))
            return rounded;
    }
    return 0;
}

// A size that another curve of the same mode has just asked for will serve this one too.
static bool is_served(const GArray *chosen, double size, double slack)
{
    for (guint i = 0; i < chosen->len; i++)
        if (fabs(log(g_array_index(chosen, double, i) / size)) < 2 * log(slack))
            return true;
    return false;
}

// Gives false if the budget does not reach.
static bool add_size(Chooser *chooser, const Curve *curve, double size, double slack,
                     double limit_s)
{
    const Case *own = curve->example;
    const Case *baseline = curve_last_compared(curve)->baseline;
    GArray *chosen =
        array_at(chooser->chosen_sizes, text_format("%s|%u", group_of(chooser, own), own->mode),
                 sizeof(double));
    uint64_t rounded = free_size(chooser, own, size, slack);
    if (rounded == 0 || is_served(chosen, size, slack))
        return true;
    double at_most_s = want(chooser, own, rounded, false) + want(chooser, baseline, rounded, false);
    if (CAUTION * (chooser->cost_s + at_most_s) > limit_s)
        return false;
    chooser->cost_s += want(chooser, own, rounded, true);
    chooser->cost_s += want(chooser, baseline, rounded, true);
    g_array_append_val(chosen, size);
    return true;
}

typedef struct {
    const Curve *curve;
    NextSizes next;
} Wish;

static GArray *wishes_of(const GPtrArray *curves)
{
    GArray *wishes = g_array_new(FALSE, FALSE, sizeof(Wish));
    for (guint i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        g_autofree double *sizes = g_new(double, curve->points->len);
        for (guint j = 0; j < curve->points->len; j++)
            sizes[j] = (double)curve_point(curve, j)->size;
        for (guint j = 0; j < curve->crossings->len; j++) {
            const Crossing *crossing = curve_crossing(curve, j);
            if (!verdict_is_crossing(crossing->verdict))
                continue;
            Wish wish = {curve, next_sizes_for(crossing->size, sizes, curve->points->len)};
            g_array_append_val(wishes, wish);
        }
    }
    return wishes;
}

// Every crossing gets its first size before any gets its second.
static bool grant(Chooser *chooser, const GPtrArray *curves, double limit_s)
{
    g_autoptr(GArray) wishes = wishes_of(curves);
    bool all_fit = true;
    for (size_t turn = 0; turn < MAX_NEXT_SIZES; turn++)
        for (guint i = 0; i < wishes->len; i++) {
            const Wish *wish = &g_array_index(wishes, Wish, i);
            if (turn < wish->next.count)
                all_fit &= add_size(chooser, wish->curve, wish->next.sizes[turn], wish->next.slack,
                                    limit_s);
        }
    return all_fit;
}

GArray *refine_choose(const Run *run, const Budget *budget, bool *is_short_of_time)
{
    g_autoptr(Analysis) analysis = analysis_new(run);
    g_autoptr(GHashTable) costs =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) chosen_sizes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Chooser chooser = {run,
                       budget,
                       10,
                       costs,
                       taken,
                       chosen_sizes,
                       places,
                       g_array_new(FALSE, FALSE, sizeof(ExtraPoint)),
                       run->rounds * budget->process_s};
    for (size_t i = 0; i < run->cases->len; i++)
        note_case(&chooser, i);
    Grouping headline = analysis_headline(analysis);
    *is_short_of_time = !grant(&chooser, analysis->curves[headline], budget->left_s);
    if (headline != BY_VARIANT && (run->refinement.passes == 0 || chooser.points->len > 0))
        grant(&chooser, analysis->curves[BY_VARIANT], SIDE_SHARE * budget->left_s);
    return chooser.points;
}
