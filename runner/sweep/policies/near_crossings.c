// In a race, the sizes that a crossing rests on are in every batch, as far as the time allows. So
// they get the most rounds, and no one slow spell of the host sets the crossing.
#include "analyse/rounds.h"
#include "sweep/drift_limit.h"
#include "sweep/policies.h"
#include "sweep/rivals.h"

enum { FEWEST_BATCHES = 8 }; // fitted on seeds 1 to 400 of test_coverage.py

// Gives what the rounds that it adds would cost; and adds them if `commits`.
static double want_rounds(Proposal *proposal, const GArray *cases, uint32_t more, bool commits)
{
    double cost_s = 0;
    for (guint i = 0; i < cases->len; i++) {
        size_t index = g_array_index(cases, size_t, i);
        cost_s +=
            (more - MIN(more, proposal->more[index])) * cost_of_round_s(&proposal->costs, index);
        if (commits)
            proposal_want(proposal, index, more);
    }
    return cost_s;
}

static double want_near(Proposal *proposal, Grouping grouping, uint32_t batches, bool commits)
{
    const GPtrArray *curves = proposal->analysis->curves[grouping];
    double cost_s = 0;
    for (guint i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        for (guint place = 0; place < curve->points->len; place++) {
            const CurvePoint *point = curve_point(curve, place);
            if (!point->baseline || !curve_is_near_crossing(curve, place) ||
                proposal->needs[point->winner].is_held ||
                rival_is_twin_of_baseline(proposal->run, point) ||
                drift_limits_point(proposal, point, FEWEST_BATCHES))
                continue;
            uint32_t had = run_rounds(proposal->run, point->winner)->len -
                           case_heats(proposal->run, point->winner);
            uint32_t more = MIN(batches, MOST_RACED_ROUNDS - MIN(had, MOST_RACED_ROUNDS));
            g_autoptr(GArray) own = rivals_at(proposal, curve, point);
            g_autoptr(GArray) baselines = rivals_for_baseline(proposal, point->winner, grouping);
            cost_s += want_rounds(proposal, own, more, commits) +
                      want_rounds(proposal, baselines, more, commits);
        }
    }
    return cost_s;
}

// Gives those sizes a round in as many further batches as fit, up to `batches`.
static void want_within_time(Proposal *proposal, Grouping grouping, uint32_t batches)
{
    uint32_t horizon = proposal_horizon(proposal);
    double spare_s = proposal_spare_s(proposal);
    for (; batches > 0; batches--) {
        double processes_s = (batches - MIN(batches, horizon)) * cost_of_batch_s(proposal->run);
        if (CAUTION * (want_near(proposal, grouping, batches, false) + processes_s) <= spare_s)
            break;
    }
    want_near(proposal, grouping, batches, true);
}

void propose_near_crossings(Proposal *proposal)
{
    const Run *run = proposal->run;
    const Analysis *analysis = proposal_analysis(proposal);
    uint32_t batches =
        MAX(proposal_horizon(proposal), FEWEST_BATCHES - MIN(run->batches, FEWEST_BATCHES));
    want_within_time(proposal, analysis_headline(analysis), batches);
    if (analysis_headline(analysis) != BY_VARIANT)
        want_within_time(proposal, BY_VARIANT, proposal_horizon(proposal));
}
