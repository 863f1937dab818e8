#include "sweep/judged_visit.h"

#include <math.h>

#include "base/clock.h"
#include "sweep/retakes.h"

// A variant that passes only at TF32's precision must pass at its own with TF32 turned off.
static bool confirm_tf32(WorkerPool *pool, const Task *task, Visit *visit, GError **error)
{
    Task job = *task;
    Visit strict;
    job.job = JOB_WITHOUT_TF32;
    job.findings = visit->round.findings;
    job.guards = GUARD_CHECKS | (task->guards & (GUARD_INPUTS | GUARD_TELLING));
    job.expected_s = visit->round.median_s;
    job.has_trial_call = false;
    if (!task->binding->call.moves_own_data)
        job.item.mode = MODE_RESIDENT;
    else if (mode_is_first_call(job.item.mode))
        job.item.mode = MODE_PAGEABLE;
    if (!retake_until_sound(pool, &job, &strict, NULL, error))
        return false;
    if (strict.round.status == STATUS_OK)
        visit->round.guards_s = fmax(visit->round.guards_s, 0) + round_own_time_s(&strict.round);
    else
        *visit = strict;
    return true;
}

// Whether a state, chance or rounding that the reference has not been asked about may be the cause.
static bool raises_questions(const Task *task, const Round *round)
{
    return round->status == STATUS_WRONG || round->findings.rounds_to_tf32 ||
           flags_have(round->flags, FLAG_INEXACT) ||
           round->findings.keeping > task->findings.keeping;
}

bool judged_visit_take(References *references, WorkerPool *pool, Task *task, Visit *visit,
                       GArray *samples_s, GError **error)
{
    guint had = samples_s ? samples_s->len : 0;
    for (bool is_explained = true; is_explained;) {
        Round reference;
        if (samples_s)
            g_array_set_size(samples_s, had);
        if (!references_provide(references, pool, task, &reference, error))
            return false;
        *visit = (Visit){reference};
        double began_s = clock_now_s();
        if (reference.status != STATUS_OK)
            return true;
        if (!retake_until_sound(pool, task, visit, samples_s, error))
            return false;
        visit->round.prepare_s += reference.prepare_s;
        if (raises_questions(task, &visit->round) && references_stop_putting_off(references, task))
            continue;
        // A state that moves slowly passes for TF32's rounding, and shows only without that.
        if (visit->round.status == STATUS_OK && visit->round.findings.rounds_to_tf32 &&
            !task->findings.rounds_to_tf32 && !confirm_tf32(pool, task, visit, error))
            return false;
        is_explained = visit->round.status == STATUS_WRONG && visit->differs;
        if (is_explained && !references_explain(references, pool, task, visit,
                                                clock_now_s() - began_s, &is_explained, error))
            return false;
    }
    return true;
}
