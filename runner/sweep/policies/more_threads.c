// Near a crossing the best CPU case may have more threads than one and fewer than all, and missing
// it would flatter the GPU. So there the counts between are tried too, by halving.
#include "analyse/baseline.h"
#include "sweep/policies.h"
#include "sweep/rivals.h"

static bool has_count(const Run *run, const Contest *baseline, uint32_t threads)
{
    size_t end = run_end_of_problem(run, baseline->winner);
    for (size_t i = run_first_of_problem(run, baseline->winner); i < end; i++)
        if (run_case(run, i)->threads == threads &&
            run_case(run, i)->mode == run_case(run, baseline->winner)->mode)
            return true;
    return false;
}

// What one more count would take: about what the threaded variants take on all the cores. It
// is zero if none of them uses its threads, and then no count is worth a try.
static double cost_of_a_count_s(const Proposal *proposal, const Contest *baseline)
{
    const Run *run = proposal->run;
    double cost_s = 0;
    for (guint i = 0; i < baseline->entrants->len; i++) {
        size_t index = g_array_index(baseline->entrants, size_t, i);
        if (run_case(run, index)->threads == run->machine.cpu.cores &&
            !rival_works_on_one_core(run, index))
            cost_s += run->rounds * cost_of_round_s(&proposal->costs, index);
    }
    return cost_s;
}

static void add_counts(Proposal *proposal, const Contest *baseline, double *spare_s)
{
    const Run *run = proposal->run;
    const Case *best = run_case(run, baseline->winner);
    double cost_s = CAUTION * cost_of_a_count_s(proposal, baseline);
    for (uint32_t threads = run->machine.cpu.cores; cost_s > 0 && threads > 2;) {
        threads = (threads + 1) / 2;
        if (has_count(run, baseline, threads) || cost_s > *spare_s)
            continue;
        Addition addition = {best->point, mode_set_of(best->mode), MAX(best->refinement, 1),
                             threads};
        g_array_append_val(proposal->additions, addition);
        *spare_s -= cost_s;
    }
}

void propose_more_threads(Proposal *proposal)
{
    const Analysis *analysis = proposal_analysis(proposal);
    const GPtrArray *curves = analysis->curves[analysis_headline(analysis)];
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    double spare_s = proposal_spare_s(proposal);
    for (guint i = 0; i < curves->len && !proposal->is_searching; i++) {
        const Curve *curve = curves->pdata[i];
        for (guint place = 0; curve->example->device == GX_GPU && place < curve->points->len;
             place++) {
            const CurvePoint *point = curve_point(curve, place);
            if (!point->baseline || point->baseline->device != GX_CPU ||
                !curve_is_near_crossing(curve, place))
                continue;
            const Contest *baseline =
                baseline_of(analysis->baselines, analysis->run, point->baseline);
            if (g_hash_table_add(seen, (Contest *)baseline))
                add_counts(proposal, baseline, &spare_s);
        }
    }
}
