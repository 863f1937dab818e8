// A variant with a crowd of settings runs them in heats: brief rounds, which drop the clear losers.
// The few that are left then race as any case does, and only those rounds give their times.
#include <math.h>

#include "analyse/rounds.h"
#include "base/statistics.h"
#include "sweep/proposal.h"
#include "sweep/rivals.h"

enum { CROWD = 17, MOST_HEATS = 3, MOST_FINALISTS = 8 };

typedef struct {
    double score; // first, for sorting
    size_t index;
} Runner;

// A median, since a brief round is easily spoilt by one stall.
static double score_of(const Run *run, size_t index, size_t leader)
{
    g_autofree double *logs = logs_new(run);
    g_autofree double *leaders = logs_new(run);
    size_t count = 0;
    case_heat_logs(run, index, METRIC_TIME, logs);
    case_heat_logs(run, leader, METRIC_TIME, leaders);
    for (uint32_t batch = 0; batch < run->batches; batch++)
        if (!isnan(logs[batch] - leaders[batch]))
            logs[count++] = logs[batch] - leaders[batch];
    return count > 0 ? median_of(logs, count) : INFINITY;
}

static void want_heats(Proposal *proposal, size_t index, uint32_t more)
{
    proposal->more[index] = more;
    proposal->needs[index] = (Need){.is_heat = true, .is_held = true, .is_urgent = true};
}

static void send_on(Proposal *proposal, const GArray *crowd, size_t leader)
{
    const Run *run = proposal->run;
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(Runner));
    uint32_t fewest_heats = MOST_HEATS;
    for (guint i = 0; i < crowd->len; i++) {
        size_t index = g_array_index(crowd, size_t, i);
        if (analysis_result(proposal->analysis, index)->rank == RANK_SLOWER)
            continue;
        g_array_append_val(left, ((Runner){score_of(run, index, leader), index}));
        fewest_heats = MIN(fewest_heats, case_heats(run, index));
    }
    g_array_sort(left, compare_doubles);
    bool needs_heat = left->len > MOST_FINALISTS && fewest_heats < MOST_HEATS;
    for (guint i = 0; i < left->len; i++) {
        size_t index = g_array_index(left, Runner, i).index;
        if (needs_heat) {
            want_heats(proposal, index, MOST_HEATS - case_heats(run, index));
        } else if (i < MOST_FINALISTS) {
            proposal->more[index] = FEWEST_ROUNDS;
            proposal->needs[index] = (Need){.is_urgent = true};
        }
    }
}

static void run_heats(Proposal *proposal, const GArray *crowd, size_t leader)
{
    const Run *run = proposal->run;
    bool has_finalist = false;
    bool lacks_heats = false;
    for (guint i = 0; i < crowd->len; i++)
        has_finalist |= case_first_counted(run, g_array_index(crowd, size_t, i)) > 0;
    for (guint i = 0; i < crowd->len; i++) {
        size_t index = g_array_index(crowd, size_t, i);
        uint32_t heats = case_heats(run, index);
        if (heats < run_rounds(run, index)->len)
            continue;
        want_heats(proposal, index, FEWEST_ROUNDS - MIN(heats, FEWEST_ROUNDS));
        lacks_heats |= heats < FEWEST_ROUNDS;
    }
    if (!has_finalist && !lacks_heats)
        send_on(proposal, crowd, leader);
}

// Those that have failed since still count, or a crowd could become none in the middle of its
// heats.
static bool is_a_crowd(const Run *run, const size_t *members, size_t count)
{
    size_t planned = 0;
    for (size_t i = 0; i < count; i++)
        planned += !run_case(run, members[i])->skip.cause;
    return planned >= CROWD;
}

void propose_heats(Proposal *proposal)
{
    const Run *run = proposal->run;
    if (!race_may_drop(run))
        return;
    const GPtrArray *curves = proposal_analysis(proposal)->curves[BY_VARIANT];
    for (guint i = 0; i < curves->len; i++) {
        const Curve *curve = curves->pdata[i];
        for (guint j = 0; j < curve->points->len; j++) {
            const CurvePoint *point = curve_point(curve, j);
            const size_t *members = curve_members(curve, point);
            if (!is_a_crowd(run, members, point->member_count))
                continue;
            g_autoptr(GArray) crowd = g_array_new(FALSE, FALSE, sizeof(size_t));
            for (size_t k = 0; k < point->member_count; k++)
                if (case_can_be_measured(run, members[k]))
                    g_array_append_val(crowd, members[k]);
            run_heats(proposal, crowd, point->winner);
        }
    }
}
