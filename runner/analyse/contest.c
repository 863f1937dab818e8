#include "analyse/contest.h"

#include <math.h>

#include "analyse/estimate.h"

Status case_status(const Run *run, size_t index, const char **reason)
{
    const GArray *rounds = run_rounds(run, index);
    *reason = run_case(run, index)->skip_reason;
    if (*reason)
        return STATUS_SKIPPED;
    for (guint i = 0; i < rounds->len; i++) {
        const Round *round = &g_array_index(rounds, Round, i);
        if (round->status != STATUS_OK) {
            *reason = round->reason;
            return round->status;
        }
    }
    return rounds->len > 0 ? STATUS_OK : STATUS_PENDING;
}

void case_log_times(const Run *run, size_t index, double *logs)
{
    const GArray *rounds = run_rounds(run, index);
    for (uint32_t round = 0; round < run_most_rounds(run); round++)
        logs[round] = NAN;
    for (guint i = 0; i < rounds->len; i++)
        logs[g_array_index(rounds, Round, i).round - 1] =
            log(g_array_index(rounds, Round, i).median_s);
}

Contest *contest_new(void)
{
    Contest *contest = g_new0(Contest, 1);
    contest->entrants = g_array_new(FALSE, FALSE, sizeof(size_t));
    return contest;
}

void contest_free(Contest *contest)
{
    g_array_unref(contest->entrants);
    g_free(contest->logs);
    g_free(contest);
}

void contest_enter(Contest *contest, const Run *run, size_t index)
{
    const char *reason = NULL;
    Status status = case_status(run, index, &reason);
    if (status == STATUS_OK)
        g_array_append_val(contest->entrants, index);
    const GArray *rounds = run_rounds(run, index);
    contest->lost_entrant |= status_is_failure(status) ||
                             (rounds->len > 0 && g_strcmp0(g_array_index(rounds, Round, 0).flags,
                                                           FLAG_AFTER_TIMEOUT) == 0);
}

void contest_decide(Contest *contest, const Run *run)
{
    g_autofree double *logs = g_new(double, run_most_rounds(run));
    g_autofree double *best_elsewhere = g_new(double, run_most_rounds(run));
    double best_overall = INFINITY;
    contest->logs = g_new(double, run_most_rounds(run));
    for (uint32_t round = 0; round < run_most_rounds(run); round++) {
        best_elsewhere[round] = INFINITY;
        contest->logs[round] = NAN;
    }
    for (guint i = 0; i < contest->entrants->len; i++) {
        size_t index = g_array_index(contest->entrants, size_t, i);
        case_log_times(run, index, logs);
        Estimate all = estimate_of(logs, run_most_rounds(run));
        if (all.mean < best_overall) {
            best_overall = all.mean;
            contest->winner = index;
        }
        for (uint32_t round = 0; round < run_most_rounds(run); round++) {
            bool has_other_rounds = all.count > 1 && !isnan(logs[round]);
            double elsewhere = has_other_rounds
                                   ? (all.mean * all.count - logs[round]) / (all.count - 1)
                                   : all.mean;
            if (elsewhere < best_elsewhere[round]) {
                best_elsewhere[round] = elsewhere;
                contest->logs[round] = logs[round];
            }
        }
    }
}
