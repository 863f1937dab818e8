#include "sweep/rivals.h"

#include <math.h>

#include "analyse/baseline.h"
#include "analyse/ranking.h"

// Fitted on seeds 1 to 400 of test_coverage.py.
#define BEHIND_AT_FIRST_SIGHT 1.5 // on one round, which only decides what may wait

#define ONE_CORE 1.05 // the most cores that a call on one thread is seen to use; a guess

// A test device's calls take no real time, so the cores that they use mean nothing.
bool rival_works_on_one_core(const Run *run, size_t index)
{
    return machine_is_real(&run->machine) && run_rounds(run, index)->len > 0 &&
           run_round(run, index, 0)->cores_used <= ONE_CORE;
}

// The thread counts of a variant that ignores them would tie for ever.
static bool are_twins(const Run *run, size_t index, size_t winner)
{
    const Case *item = run_case(run, index);
    const Case *other = run_case(run, winner);
    return race_may_drop(run) && case_variant_name(item) == case_variant_name(other) &&
           item->swept_label == other->swept_label && item->threads != other->threads &&
           rival_works_on_one_core(run, index) && rival_works_on_one_core(run, winner);
}

bool rival_is_twin_of_baseline(const Run *run, const CurvePoint *point)
{
    return point->baseline && are_twins(run, point->winner, run_index_of(run, point->baseline));
}

static bool is_beaten(const Proposal *proposal, size_t index, size_t winner)
{
    const CurvePoint *own = proposal->points[index];
    if (!own || index == winner)
        return !case_can_be_measured(proposal->run, index);
    if (proposal->needs[index].is_held || are_twins(proposal->run, index, winner) ||
        analysis_result(proposal->analysis, index)->is_surely_slower)
        return true;
    Estimate ratio = case_ratio(proposal->run, index, winner, METRIC_TIME);
    if (ratio.count < FEWEST_ROUNDS)
        return ratio.mean > log(BEHIND_AT_FIRST_SIGHT);
    return ranking_is_behind(ratio, &own->time);
}

static GArray *rivals_among(const Proposal *proposal, const size_t *cases, size_t count,
                            size_t winner)
{
    GArray *rivals = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t i = 0; i < count; i++)
        if (!is_beaten(proposal, cases[i], winner))
            g_array_append_val(rivals, cases[i]);
    return rivals;
}

GArray *rivals_at(const Proposal *proposal, const Curve *curve, const CurvePoint *point)
{
    return rivals_among(proposal, curve_members(curve, point), point->member_count, point->winner);
}

static const Contest *baseline_contest(const Proposal *proposal, size_t index, Grouping grouping)
{
    const Analysis *analysis = proposal->analysis;
    return baseline_of_best(analysis->baselines, analysis->run, run_case(analysis->run, index),
                            grouping);
}

GArray *rivals_for_baseline(const Proposal *proposal, size_t index, Grouping grouping)
{
    const Contest *contest = baseline_contest(proposal, index, grouping);
    if (!contest)
        return rivals_among(proposal, NULL, 0, 0);
    return rivals_among(proposal, (const size_t *)contest->entrants->data, contest->entrants->len,
                        contest->winner);
}

uint32_t rivals_rounds_together(const Proposal *proposal, const CurvePoint *point,
                                Grouping grouping)
{
    const Run *run = proposal->run;
    const Contest *contest = baseline_contest(proposal, point->winner, grouping);
    size_t baseline = contest && contest->entrants->len > 0 ? contest->winner : point->winner;
    if (case_has_only_heats(run, point->winner))
        return 0;
    return case_ratio(run, point->winner, baseline, METRIC_TIME).count;
}

typedef struct {
    size_t example;
    uint32_t more;
    bool is_urgent;
} Demand;

static void keep_paired(Proposal *proposal, Grouping grouping)
{
    g_autoptr(GHashTable) demands = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t i = 0; i < proposal->run->cases->len; i++) {
        Contest *contest =
            proposal->more[i] > 0 ? (Contest *)baseline_contest(proposal, i, grouping) : NULL;
        if (!contest)
            continue;
        if (!g_hash_table_contains(demands, contest))
            g_hash_table_insert(demands, contest, g_memdup2(&(Demand){i}, sizeof(Demand)));
        Demand *demand = g_hash_table_lookup(demands, contest);
        demand->more = MAX(demand->more, proposal->more[i]);
        demand->is_urgent |= proposal->needs[i].is_urgent;
    }
    GHashTableIter each;
    void *value = NULL;
    for (g_hash_table_iter_init(&each, demands); g_hash_table_iter_next(&each, NULL, &value);) {
        const Demand *demand = value;
        g_autoptr(GArray) rivals = rivals_for_baseline(proposal, demand->example, grouping);
        for (guint i = 0; i < rivals->len; i++) {
            size_t index = g_array_index(rivals, size_t, i);
            proposal_want(proposal, index, demand->more);
            proposal->needs[index].is_urgent |= demand->is_urgent;
            proposal->needs[index].is_long_loser = false;
        }
    }
}

// Only a parameter's value is a different baseline for each grouping.
void rivals_keep_paired(Proposal *proposal)
{
    Grouping last = proposal->run->baseline.kind == BASELINE_PARAM ? BY_MODE : BY_SERIES;
    for (Grouping grouping = BY_SERIES; grouping <= last; grouping++)
        keep_paired(proposal, grouping);
}
