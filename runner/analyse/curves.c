#include "analyse/curves.h"

#include <math.h>

#include "analyse/baseline.h"

static void curve_free(Curve *curve)
{
    g_array_unref(curve->points);
    g_array_unref(curve->crossings);
    g_free(curve);
}

static int compare_sizes(const void *a, const void *b, void *run)
{
    uint64_t first = run_case(run, *(const size_t *)a)->point.size;
    uint64_t second = run_case(run, *(const size_t *)b)->point.size;
    return (first > second) - (first < second);
}

// Pairing by round cancels what the machine's drift does to both sides.
static void compare_with_baseline(const Run *run, const Contest *own, const Contest *baseline,
                                  CurvePoint *point, double *ratios)
{
    point->baseline = run_case(run, baseline->winner);
    point->is_baseline = baseline->winner == own->winner;
    for (uint32_t round = 0; round < run_most_rounds(run); round++)
        ratios[round] = (point->is_baseline ? own : baseline)->logs[round] - own->logs[round];
    point->speedup = estimate_of(ratios, run_most_rounds(run));
    if (point->speedup.count == 0)
        point->baseline = NULL;
}

static CurvePoint measure_point(const Run *run, const size_t *cases, size_t count,
                                GHashTable *baselines, Grouping grouping, double *ratios)
{
    const Case *first = run_case(run, cases[0]);
    CurvePoint point = {
        .size = first->point.size, .is_refined = first->refinement > 0, .speedup = {NAN, NAN, 0}};
    Contest *own = contest_new();
    for (size_t i = 0; i < count; i++)
        contest_enter(own, run, cases[i]);
    contest_decide(own, run);
    point.is_measured = own->entrants->len > 0;
    point.winner = own->winner;
    point.time = estimate_of(own->logs, run_most_rounds(run));
    const Contest *baseline =
        point.is_measured ? baseline_of_best(baselines, run, run_case(run, own->winner), grouping)
                          : NULL;
    point.baseline_incomplete = baseline && baseline->lost_entrant;
    if (baseline && baseline->entrants->len > 0)
        compare_with_baseline(run, own, baseline, &point, ratios);
    contest_free(own);
    return point;
}

// Refined sizes are measured within seconds, and see less of the machine's drift. So the floor
// comes from the spec's own sizes.
static void floor_variances(Curve *curve, bool of_speedups)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (guint i = 0; i < curve->points->len; i++) {
        CurvePoint *point = curve_point(curve, i);
        if (of_speedups && point->is_baseline)
            continue;
        g_ptr_array_add(all, of_speedups ? &point->speedup : &point->time);
        if (!point->is_refined)
            g_ptr_array_add(own, all->pdata[all->len - 1]);
    }
    estimates_raise(all, estimates_median_variance(own));
}

static GArray *find_crossings(const Run *run, const Curve *curve, const double *ratios)
{
    g_autoptr(GArray) knots = g_array_new(FALSE, FALSE, sizeof(Knot));
    for (size_t i = 0; i < curve->points->len; i++) {
        const CurvePoint *point = curve_point(curve, i);
        Knot knot = {(double)point->size, point->speedup, ratios + i * run_most_rounds(run),
                     point->is_baseline};
        if (point->baseline)
            g_array_append_val(knots, knot);
    }
    return crossings_find((const Knot *)knots->data, knots->len, run_most_rounds(run));
}

static Curve *curve_of(const Run *run, GArray *members, GHashTable *baselines, Grouping grouping)
{
    const size_t *cases = (const size_t *)members->data;
    size_t rounds = run_most_rounds(run);
    g_autofree double *ratios = g_new(double, rounds * members->len);
    Curve *curve = g_new0(Curve, 1);
    curve->example = run_case(run, cases[0]);
    curve->points = g_array_new(FALSE, FALSE, sizeof(CurvePoint));
    g_array_sort_with_data(members, compare_sizes, (Run *)run);
    for (size_t begin = 0, end = 0; begin < members->len; begin = end) {
        while (end < members->len && compare_sizes(&cases[begin], &cases[end], (Run *)run) == 0)
            end++;
        CurvePoint point = measure_point(run, cases + begin, end - begin, baselines, grouping,
                                         ratios + curve->points->len * rounds);
        g_array_append_val(curve->points, point);
    }
    floor_variances(curve, false);
    floor_variances(curve, true);
    curve->crossings = grouping != BY_SERIES && curve_compares(curve)
                           ? find_crossings(run, curve, ratios)
                           : g_array_new(FALSE, FALSE, sizeof(Crossing));
    return curve;
}

GPtrArray *curves_build(const Run *run, GHashTable *baselines, Grouping grouping)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < run->cases->len; i++) {
        const char *key = curve_key(run, run_case(run, i), grouping);
        GArray *members = g_hash_table_lookup(by_key, key);
        if (!members) {
            g_ptr_array_add(groups, members = g_array_new(FALSE, FALSE, sizeof(size_t)));
            g_hash_table_insert(by_key, (char *)key, members);
        }
        g_array_append_val(members, i);
    }
    GPtrArray *curves = g_ptr_array_new_with_free_func((GDestroyNotify)curve_free);
    for (guint i = 0; i < groups->len; i++)
        g_ptr_array_add(curves, curve_of(run, groups->pdata[i], baselines, grouping));
    return curves;
}

bool curve_compares(const Curve *curve)
{
    for (guint i = 0; i < curve->points->len; i++) {
        const CurvePoint *point = curve_point(curve, i);
        if (point->baseline && !point->is_baseline)
            return true;
    }
    return false;
}

const CurvePoint *curve_last_measured(const Curve *curve)
{
    for (size_t i = curve->points->len; i-- > 0;)
        if (curve_point(curve, i)->is_measured)
            return curve_point(curve, i);
    return NULL;
}

const CurvePoint *curve_last_compared(const Curve *curve)
{
    for (size_t i = curve->points->len; i-- > 0;)
        if (curve_point(curve, i)->baseline)
            return curve_point(curve, i);
    return NULL;
}
