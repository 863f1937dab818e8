#include "measure/visit.h"

#include <math.h>

#include "base/statistics.h"
#include "base/text.h"
#include "measure/calls/first_call.h"
#include "measure/meters/device_time.h"
#include "measure/meters/steps.h"
#include "measure/reference.h"
#include "measure/timing.h"
#include "measure/verify.h"
#include "measure/warmup.h"

#define STARTUP_LOST_FROM_S 40e-3
#define AS_BEFORE 1.05 // a first call so near the samples has had no start-up to speak of

enum { MAX_RETAKES = 2 };

typedef struct {
    Measurer *measurer;
    Trial trial;
    Warmup warmup;

    GArray *samples_s;
    Round round;
    double step_began_s;
    double check_s; // of the first call, without the call
} Measurement;

// Books the time since the last step ended to one of the round's phases.
static void book(Measurement *m, double *phase_s)
{
    double now_s = m->trial.device->now_s();
    *phase_s += now_s - m->step_began_s;
    m->step_began_s = now_s;
}

static bool checked_call(Measurement *m, Mode mode, Check check, double *call_s)
{
    heartbeat_send(m->trial.heartbeat, PHASE_DATA);
    if (!mode_is_resident(mode))
        trial_use_team_for(&m->trial, &m->measurer->team, shape_work_bytes(&m->trial.bench->shape));
    if (!verify_poison(&m->trial, mode, check))
        return false;
    trial_use_team(&m->trial, &m->measurer->team);
    if (!trial_time(&m->trial, mode, 1, call_s))
        return false;
    double began_s = m->trial.device->now_s();
    bool right = verify_call(&m->trial, &m->measurer->team, mode, check);
    m->check_s = check == CHECK_FIRST ? m->trial.device->now_s() - began_s : m->check_s;
    if (check == CHECK_FIRST)
        trial_use_team(&m->trial, &m->measurer->team);
    book(m, &m->round.verify_s);
    return right;
}

static bool first_call_is_sample(const Measurement *m)
{
    const Task *task = m->trial.task;
    if (task->method.warmup != WARMUP_AUTO)
        return task->method.warmup_amount == 0;
    if (task->effort == EFFORT_LEAST && m->round.first_call_s >= LONG_CALL_S &&
        task->slow_laps == 0 && m->round.first_call_s <= AS_BEFORE * task->expected_s)
        return true;
    return m->round.first_call_s >= STARTUP_LOST_FROM_S && task->slow_laps == 0 &&
           m->warmup.process_is_warm && warmup_is_familiar(&m->warmup);
}

static bool first_call(Measurement *m)
{
    // Until a probe has shown which streams the variant uses, transfers trust none of them.
    m->trial.leaves_its_stream = true;
    if (!checked_call(m, m->trial.task->item.mode, CHECK_FIRST, &m->round.first_call_s))
        return false;

    warmup_add(&m->warmup, m->round.first_call_s, m->round.first_call_s);
    if (first_call_is_sample(m))
        g_array_append_val(m->samples_s, m->round.first_call_s);
    else
        m->round.warmup_calls = 1;

    return true;
}

static bool probe_streams(Measurement *m)
{
    if (trial_is_on_gpu(&m->trial) && !device_time_probe(&m->trial))
        return false;
    m->trial.leaves_its_stream = m->trial.probe.synchronises || m->trial.probe.escapes;
    return true;
}

// A slow first call can mislead a probe, so this one serves only the warm-up's own transfers.
static bool probe_for_warm_up(Measurement *m)
{
    return !mode_transfers(m->trial.task->item.mode) || warmup_is_over(&m->warmup) ||
           probe_streams(m);
}

static bool warm_up(Measurement *m)
{
    Trial *trial = &m->trial;
    uint32_t most_calls = m->warmup.kind == WARMUP_CALLS ? 1 : trial_most_calls(trial);
    while (m->samples_s->len == 0 && !warmup_is_over(&m->warmup)) {
        uint32_t calls = m->warmup.laps ? calls_per_sample(m->warmup.call_s, most_calls) : 1;
        double began_s = trial->device->now_s();
        double call_s = 0;
        if (!trial_time(trial, trial->task->item.mode, calls, &call_s))
            return false;
        warmup_add(&m->warmup, call_s, trial->device->now_s() - began_s);
        m->round.warmup_calls += calls;
    }
    book(m, &m->round.warmup_s);
    return true;
}

// The count is fixed before sampling: stopping once the times look steady would bias them.
static uint32_t plan_samples(Measurement *m, double call_s, double lap_s)
{
    const Task *task = m->trial.task;
    Round *round = &m->round;
    if (task_is_revisit(task)) {
        round->calls = task->revisit.calls;
        return task->revisit.samples;
    }
    round->calls = calls_per_sample(call_s, trial_most_calls(&m->trial));
    if (task->method.repetitions)
        return task->method.repetitions;
    lap_s = fmax(lap_s, round->calls * call_s);
    if (task->effort == EFFORT_BRIEF)
        return sample_count_for(lap_s, VISITS);
    // Short visits can read a few microseconds higher, so a case whose check was spared by a digest
    // must not get more of them than the rival that paid for it.
    double check_s = mode_is_resident(task->item.mode)
                         ? fmax(m->check_s, m->trial.bench->comparing_s)
                         : m->check_s;
    if (task->method.warmup == WARMUP_AUTO)
        round->visits = visit_count_for(&task->item, lap_s, round->setup_s + check_s);
    return sample_count_for(lap_s, round->visits);
}

// A long CPU call's last sample is also its last check, which saves a call.
static bool take_samples(Measurement *m, double call_s, double lap_s, bool *ended_checked)
{
    Trial *trial = &m->trial;
    const Task *task = trial->task;
    uint32_t wanted = plan_samples(m, call_s, lap_s);
    bool checks_last = !trial_is_on_gpu(&m->trial) && call_s >= LONG_CALL_S;
    *ended_checked = !trial_is_on_gpu(&m->trial) && m->samples_s->len >= wanted;
    while (m->samples_s->len < wanted) {
        double sample_s = 0;
        book(m, &m->round.sampling_s);
        *ended_checked = checks_last && m->samples_s->len + 1 == wanted;
        if (*ended_checked ? !checked_call(m, MODE_CPU, CHECK_LAST, &sample_s)
                           : !trial_time(trial, task->item.mode, m->round.calls, &sample_s))
            return false;
        g_array_append_val(m->samples_s, sample_s);
    }
    book(m, &m->round.sampling_s);
    return true;
}

// Samples that were still falling become warm-up, and are taken again.
static bool sample(Measurement *m, bool *ended_checked)
{
    double low_s = m->warmup.low_s;
    double lap_s = m->warmup.lap_s;
    bool is_auto = m->warmup.kind == WARMUP_AUTO;
    bool fell = false;
    for (int retakes = 0;; retakes++) {
        if (!take_samples(m, low_s, lap_s, ended_checked))
            return false;
        const double *samples_s = (const double *)m->samples_s->data;
        fell = samples_fell(samples_s, m->samples_s->len, is_auto ? low_s : 0);
        if (!fell || !is_auto || retakes == MAX_RETAKES)
            break;
        double median_s = median_of(samples_s, m->samples_s->len);
        lap_s *= median_s / low_s;
        low_s = median_s;
        m->round.warmup_calls += (uint64_t)m->samples_s->len * m->round.calls;
        g_array_set_size(m->samples_s, 0);
    }
    if (fell || warmup_ended_falling(&m->warmup))
        flags_add(&m->round.flags, FLAG_UNSETTLED);
    else if (warmup_was_cut_short(&m->warmup))
        flags_add(&m->round.flags, FLAG_SHORT_WARMUP);
    return true;
}

#define AS_DECLARATION(id, member, sides, stand_in, meter) Meter meter;
EACH_METERED_METRIC(AS_DECLARATION)

#define AS_METER(id, member, sides, stand_in, meter) [METRIC_##id] = (meter),
static Meter *const meters[METRIC_COUNT] = {EACH_METERED_METRIC(AS_METER)};

static bool read_meters(Measurement *m)
{
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (meters[metric] && metric_is_measured_on(metric, m->trial.task->item.device) &&
            !meters[metric](&m->trial, round_metric(&m->round, metric)))
            return false;
    return true;
}

static bool time_parts(Measurement *m)
{
    Trial *trial = &m->trial;
    bool timed = read_meters(m);
    if (timed && mode_transfers(trial->task->item.mode)) {
        double median_s = median_of((const double *)m->samples_s->data, m->samples_s->len);
        if (median_s >= LONG_CALL_S && m->round.first_call_s <= AS_BEFORE * median_s)
            m->round.steps = trial->latest_steps;
        else
            timed = steps_measure(trial, median_s, &m->round.steps);
    }
    book(m, &m->round.sampling_s);
    return timed;
}

// The first call has already checked the transfers, so long ones are not made again.
static bool last_call(Measurement *m)
{
    double unused_s = 0;
    bool skips_transfers = trial_is_on_gpu(&m->trial) && m->warmup.low_s >= LONG_CALL_S;
    return checked_call(m, skips_transfers ? MODE_RESIDENT : m->trial.task->item.mode, CHECK_LAST,
                        &unused_s);
}

// Among the variant's other cases in this process.
static uint32_t fewest_slow_laps(const Measurement *m)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(m->measurer->called, m->trial.variant)) - 1;
}

static bool set_up(Measurement *m)
{
    if (!trial_succeeds(&m->trial, trial_find_variant(&m->trial, m->measurer->module)) ||
        !reference_provide(&m->trial, &m->measurer->team))
        return false;
    m->warmup =
        warmup_begin(m->trial.task, g_hash_table_contains(m->measurer->called, m->trial.variant));
    if (m->trial.task->effort == EFFORT_BRIEF && m->warmup.process_is_warm)
        warmup_shorten(&m->warmup, fewest_slow_laps(m));
    if (trial_lacks_memory(&m->trial))
        trial_use_team_for(&m->trial, &m->measurer->team, m->trial.bench->shape.block_bytes);
    if (!trial_provide_memory(&m->trial))
        return false;
    trial_use_team(&m->trial, &m->measurer->team);
    double began_s = m->trial.device->now_s();
    bool is_set_up = trial_set_up(&m->trial);
    book(m, &m->round.prepare_s);
    m->round.setup_s = m->step_began_s - began_s;
    return is_set_up;
}

static bool run_steps(Measurement *m)
{
    bool ended_checked = false;
    return measurer_provide_bench(m->measurer, &m->trial) && set_up(m) && first_call(m) &&
           probe_for_warm_up(m) && warm_up(m) && probe_streams(m) && sample(m, &ended_checked) &&
           time_parts(m) && (ended_checked || last_call(m));
}

// A revisit is too short to tell a fall from noise, so its samples stand as they come.
static bool run_revisit_steps(Measurement *m)
{
    bool ended_checked = false;
    m->trial.leaves_its_stream = m->trial.task->revisit.leaves_its_stream;
    return measurer_provide_bench(m->measurer, &m->trial) && set_up(m) && warm_up(m) &&
           take_samples(m, m->warmup.low_s, m->warmup.lap_s, &ended_checked) &&
           (ended_checked || last_call(m));
}

// A GPU's first call has no guards round its buffers, so an ordinary checked call follows. The
// device time after that tells the kernel from the cost of its first launch.
static bool run_first_call_steps(Measurement *m)
{
    Trial *trial = &m->trial;
    bool on_gpu = trial_is_on_gpu(trial);
    double unused_s = 0;
    if (!measurer_provide_bench(m->measurer, &m->trial))
        return false;
    book(m, &m->round.prepare_s);
    if (!(on_gpu ? first_call_on_gpu : first_call_on_cpu)(m->measurer, trial, &m->round.steps))
        return false;
    m->round.calls = 1;
    m->round.first_call_s = first_call_total_s(&m->round.steps);
    g_array_append_val(m->samples_s, m->round.first_call_s);
    bool checked = !on_gpu || (set_up(m) && checked_call(m, MODE_RESIDENT, CHECK_LAST, &unused_s) &&
                               probe_streams(m) && read_meters(m));
    book(m, &m->round.sampling_s);
    return checked;
}

// A test device's clock is not disturbed by the host's load.
static void flag_disturbances(Measurement *m)
{
    Measurer *measurer = m->measurer;
    Round *round = &m->round;
    GpuDisturbance gpu =
        trial_is_on_gpu(&m->trial) ? m->trial.device->disturbance() : (GpuDisturbance){0};
    flags_add_if(&round->flags, gpu.other_processes > m->trial.task->sibling_contexts,
                 FLAG_GPU_SHARED);
    flags_add_if(&round->flags, gpu.is_throttled, FLAG_GPU_THROTTLED);
    if (!measurer->backend->has_own_clock)
        flags_merge(&round->flags,
                    load_watch_flags(&measurer->load, measurer->team.cpus, m->trial.task->cores));
}

static void summarise(Measurement *m)
{
    if (!task_is_revisit(m->trial.task))
        flag_disturbances(m);
    const double *samples_s = (const double *)m->samples_s->data;
    Round *round = &m->round;
    round->samples = m->samples_s->len;
    round->median_s = median_of(samples_s, round->samples);
    round->slow_laps = warmup_slow_laps(&m->warmup, round->median_s);
    g_hash_table_insert(m->measurer->called, (void *)m->trial.variant,
                        GUINT_TO_POINTER(MIN(fewest_slow_laps(m), round->slow_laps) + 1));
    for (uint32_t i = 0; i < round->samples; i++) {
        round->min_s = fmin(round->min_s, samples_s[i]);
        round->max_s = fmax(round->max_s, samples_s[i]);
    }
    flags_add_if(&round->flags, m->trial.probe.synchronises, FLAG_SYNCHRONISES);
    flags_add_if(&round->flags, m->trial.probe.escapes, FLAG_OTHER_STREAM);
    flags_add_words(&round->flags, m->trial.call.flag);
    if (m->trial.task->item.threads > m->trial.task->cores)
        flags_add(&round->flags, FLAG_OVERSUBSCRIBED);
}

// For a profiler or a debugger: nothing is called but the reference, and the case once.
static bool run_profile_steps(Measurement *m)
{
    Trial *trial = &m->trial;
    Mode mode = trial->task->item.mode;
    if (!measurer_provide_bench(m->measurer, &m->trial) || !set_up(m) ||
        !verify_poison(trial, mode, CHECK_FIRST) || !trial_get_ready(trial, mode, 1))
        return false;
    trial->leaves_its_stream = true;
    bool can_mark = !backend_load(m->measurer->backend);
    if (can_mark)
        trial->device->mark(PROFILE_RANGE);
    bool called = trial_time_once_ready(trial, mode, 1, &m->round.first_call_s);
    if (can_mark)
        trial->device->mark(NULL);
    g_array_append_val(m->samples_s, m->round.first_call_s);
    return called && verify_call(trial, &m->measurer->team, mode, CHECK_FIRST);
}

static Visit take_steps(Measurer *measurer, const Task *task, bool (*steps)(Measurement *),
                        GArray *samples_s)
{
    const Device *device = &measurer->backend->device;
    Measurement m = {.measurer = measurer,
                     .trial = {.task = task, .device = device, .heartbeat = measurer->heartbeat},
                     .samples_s = samples_s,
                     .round = round_without_times(STATUS_OK, NULL),
                     .step_began_s = device->now_s()};
    m.round.prepare_s = m.round.verify_s = m.round.warmup_s = m.round.sampling_s = 0;
    m.round.visits = 1;
    m.trial.latest_steps = m.round.steps;
    if (task->effort != EFFORT_BRIEF) // it has too few calls to get used to another core
        team_move_on(&measurer->team);
    bool measured = steps(&m);
    if (measured)
        summarise(&m);
    // After a failure the process is given up, and its teardown might only hide the reason.
    if (!status_is_failure(m.trial.status))
        trial_end(&m.trial);
    team_release(&measurer->team);
    if (measured)
        return (Visit){m.round, m.trial.leaves_its_stream};
    g_array_set_size(samples_s, 0);
    return (Visit){round_without_times(m.trial.status, m.trial.reason)};
}

Visit visit_case(Measurer *measurer, const Task *task, GArray *samples_s)
{
    if (mode_is_first_call(task->item.mode))
        return take_steps(measurer, task, run_first_call_steps, samples_s);
    return take_steps(measurer, task, task_is_revisit(task) ? run_revisit_steps : run_steps,
                      samples_s);
}

Visit visit_for_profiler(Measurer *measurer, const Task *task, GArray *samples_s)
{
    return take_steps(measurer, task, run_profile_steps, samples_s);
}
