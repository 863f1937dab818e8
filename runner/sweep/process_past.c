#include "sweep/process_past.h"

#include <math.h>

#define DEAR_S 0.1 // a guess: about ten rounds of a short call

// Fitted on the rounds of the experiments on an H200: noise alone takes one resident round in 50
// past the first, and one in 70 past the second.
#define TIME_AGREES 1.25
#define DEVICE_TIME_AGREES 1.15
// The host's pace moves a Python function's launches far more than its kernels. Fitted on the
// rounds of `gpuexp new --python` on an H200; in two other runs, one round in 22 was past it.
#define TIME_AGREES_BESIDE_KERNELS 1.6

// Guesses: the factor in a sample's page faults that shows another heap, and how many are none.
#define FAULTS_AGREE 2
#define FEW_FAULTS 8

bool past_allows_point(const ProcessPast *past, const Task *task)
{
    const Point *point = &task->item.point;
    return !past->problem || past->problem == point_problem_key(point) ||
           (past->is_dear && point->size >= past->size);
}

bool past_allows_task(const ProcessPast *past, const Task *task)
{
    bool is_fresh = !past->has_met_others &&
                    (!past->problem || past->problem == point_problem_key(&task->item.point));
    return !past->is_suspect && (is_fresh || (past_allows_point(past, task) && task->round > 1));
}

void past_add_visit(ProcessPast *past, const Task *task, const Visit *visit, double start_s)
{
    const char *problem = point_problem_key(&task->item.point);
    past->is_dear |= !past->problem && start_s + visit->start_up_s >= DEAR_S;
    past->has_met_others |= past->problem && past->problem != problem;
    past->had_earlier_visit = past->problem != NULL;
    past->problem = problem;
    past->size = task->item.point.size;
}

static bool differ(double time_s, double expected_s, double factor)
{
    return time_s > factor * expected_s || factor * time_s < expected_s;
}

bool past_may_have_bent(const ProcessPast *past, const Task *task, const Visit *visit)
{
    const Round *round = &visit->round;
    // A block that a guard or a request leaves in the heap can keep malloc from giving pages back.
    // The calls are then far quicker, and the earlier ones pass for a slow start.
    if (round->status == STATUS_OK && past_finds_slow_start(task, round))
        return true;
    if (round->status == STATUS_OK && task->job == JOB_REVISIT && past->had_earlier_visit)
        return differ(round_time_s(round), task->expected_s, TIME_AGREES) &&
               differ(visit->page_faults + FEW_FAULTS, task->revisit.page_faults + FEW_FAULTS,
                      FAULTS_AGREE);
    bool has_device_times = round->device_time_s > 0 && task->expected_device_s > 0;
    return past->has_met_others && task->job == JOB_FIRST_VISIT && round->status == STATUS_OK &&
           (differ(round_time_s(round), task->expected_s,
                   has_device_times ? TIME_AGREES_BESIDE_KERNELS : TIME_AGREES) ||
            differ(round->device_time_s, task->expected_device_s, DEVICE_TIME_AGREES));
}
