// `rounds: auto`. What is still in doubt gets the usual rounds, and what is settled gets fewer. A
// verdict is settled only when it is far clearer than the answer needs, so stopping cannot make it.
#include <math.h>

#include "analyse/peers.h"
#include "analyse/rounds.h"
#include "sweep/drift_limit.h"
#include "sweep/policies.h"
#include "sweep/rivals.h"

// These are fitted on seeds 1 to 400 of test_coverage.py.
#define SETTLING_CONFIDENCE 0.99
#define SETTLED_BEYOND 1.1
#define SETTLED_AT_FIRST_SIGHT 1.5 // on one round, which only decides what may wait
enum { SETTLED_ROUNDS = 3, MOST_ROUNDS_OF_A_CASE = 3 * MOST_RACED_ROUNDS };

static bool is_long(const CurvePoint *point)
{
    return point->time.mean >= log(LONG_CALL_S);
}

static bool is_settled(const CurvePoint *point)
{
    if (!point->baseline || point->is_baseline)
        return true;
    if (point->speedup.count < FEWEST_ROUNDS)
        return fabs(point->speedup.mean) > log(SETTLED_AT_FIRST_SIGHT);
    Interval speedup = estimate_interval(&point->speedup, SETTLING_CONFIDENCE);
    return speedup.lo > SETTLED_BEYOND || speedup.hi < 1 / SETTLED_BEYOND;
}

static bool clearly_loses(const CurvePoint *point)
{
    return point->baseline && !point->is_baseline && is_settled(point) && point->speedup.mean < 0;
}

// `rivals` is how many of its cases are still in.
static uint32_t rounds_for(const Run *run, const Curve *curve, size_t place, Grouping grouping,
                           guint rivals, bool compares)
{
    const CurvePoint *point = curve_point(curve, place);
    if (!race_may_drop(run))
        return run->rounds;
    if (grouping == BY_SERIES || rival_is_twin_of_baseline(run, point))
        return FEWEST_ROUNDS;
    if (!is_settled(point) || curve_is_near_crossing(curve, place))
        return run->rounds;
    bool is_long_loser = is_long(point) && clearly_loses(point);
    // Long transfers hide what a setting changes, so its rivals there would tie for ever.
    if (grouping == BY_VARIANT)
        return rivals > 1 && !(is_long_loser && mode_transfers(curve->example->mode))
                   ? run->rounds
                   : FEWEST_ROUNDS;
    if (is_long_loser)
        return FEWEST_ROUNDS;
    // The answer quotes all the times of a curve with no speedups or one size, and otherwise its
    // largest size, as a side remark that is not worth long calls.
    if (!point->baseline || !compares || curve->points->len == 1)
        return run->rounds;
    bool is_dear = is_long(point) || point->time.mean + point->speedup.mean >= log(LONG_CALL_S);
    return point == curve_last_measured(curve) && !is_dear ? run->rounds : SETTLED_ROUNDS;
}

// Most of the drift cancels between a variant's settings, so their ratios are looked at too.
static uint32_t rounds_that_help(const Proposal *proposal, const CurvePoint *point,
                                 Grouping grouping, const GArray *rivals, uint32_t rounds)
{
    if (!drift_limits_point(proposal, point, rounds) ||
        (grouping == BY_VARIANT && !drift_limits_rivals(proposal, point, rivals, rounds)))
        return rounds;
    return MIN(rounds, drift_limits_time(proposal, point, rounds) ? FEWEST_ROUNDS : SETTLED_ROUNDS);
}

static void race_curve(Proposal *proposal, const Curve *curve, Grouping grouping, bool compares)
{
    const Run *run = proposal->run;
    for (guint place = 0; place < curve->points->len; place++) {
        const CurvePoint *point = curve_point(curve, place);
        if (!point->is_measured || proposal->needs[point->winner].is_held ||
            run_rounds(run, point->winner)->len >= MOST_ROUNDS_OF_A_CASE)
            continue;
        g_autoptr(GArray) rivals = rivals_at(proposal, curve, point);
        uint32_t rounds = rounds_for(run, curve, place, grouping, rivals->len, compares);
        rounds = rounds_that_help(proposal, point, grouping, rivals, rounds);
        uint32_t more = rounds - MIN(rounds, rivals_rounds_together(proposal, point, grouping));
        for (guint i = 0; i < rivals->len; i++)
            proposal_want(proposal, g_array_index(rivals, size_t, i), more);
    }
}

// Long losers wait, and are shared among later batches, which spreads those over the run's time.
static void let_long_cases_wait(Proposal *proposal)
{
    for (size_t i = 0; i < proposal->run->cases->len; i++) {
        const CurvePoint *point = proposal->points[i];
        if (!point || proposal->needs[i].is_held || !is_long(point) || !clearly_loses(point))
            continue;
        proposal->needs[i].is_long_loser = true;
        proposal->needs[i].is_urgent = false;
    }
}

// One round does for a long call that is far behind, as at the size below. Its interval then takes
// the noise of its series, so some smaller sizes must have more.
static void spare_far_behind(Proposal *proposal, const Curve *series)
{
    guint with_intervals = 0;
    bool was_far_behind = false;
    for (guint place = 0; place < series->points->len; place++) {
        const CurvePoint *point = curve_point(series, place);
        if (!point->is_measured)
            continue;
        size_t index = point->winner;
        bool is_far_behind = point->baseline && point->speedup.mean <= -log(FAR_BEHIND);
        if (is_far_behind && was_far_behind && with_intervals >= LEAST_PEERS &&
            proposal->needs[index].is_long_loser && proposal->more[index] == 1 &&
            run_rounds(proposal->run, index)->len == 1)
            proposal->more[index] = 0;
        else
            with_intervals += !point->is_refined;
        was_far_behind = is_far_behind;
    }
}

void propose_race(Proposal *proposal)
{
    const Analysis *analysis = proposal_analysis(proposal);
    bool compares = false;
    for (guint i = 0; i < analysis->curves[BY_VARIANT]->len; i++)
        compares |= curve_compares(analysis->curves[BY_VARIANT]->pdata[i]);
    for (Grouping grouping = 0; grouping < GROUPING_COUNT; grouping++)
        for (guint i = 0; i < analysis->curves[grouping]->len; i++)
            race_curve(proposal, analysis->curves[grouping]->pdata[i], grouping, compares);
    if (race_may_drop(proposal->run))
        let_long_cases_wait(proposal);
    for (guint i = 0; i < analysis->curves[BY_SERIES]->len; i++)
        spare_far_behind(proposal, analysis->curves[BY_SERIES]->pdata[i]);
    rivals_keep_paired(proposal);
}

// A race's cases differ in their rounds, so cases.csv has each one's, for reading and resuming.
void propose_race_totals(Proposal *proposal)
{
    for (size_t i = 0; i < proposal->run->cases->len; i++)
        proposal->totals[i] = run_rounds(proposal->run, i)->len + proposal->more[i];
}
