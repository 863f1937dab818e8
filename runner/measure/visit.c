#include "measure/visit.h"

#include <math.h>

#include "base/statistics.h"
#include "base/text.h"
#include "measure/calls/first_call.h"
#include "measure/elements.h"
#include "measure/guards/new_inputs.h"
#include "measure/job_steps.h"
#include "measure/meters/meters.h"
#include "measure/timing.h"

#define AS_BEFORE 1.05 // a first call so near the samples has had no start-up; a guess

static bool takes_no_warm_up(const Task *task)
{
    return task->method.warmup != WARMUP_AUTO && task->method.warmup_amount == 0;
}

static bool first_call_is_sample(const Measurement *m)
{
    const Task *task = m->harness.task;
    if (m->harness.findings.remembers || m->harness.findings.uneven_samples ||
        m->harness.slot_count)
        return false;
    if (task->method.warmup != WARMUP_AUTO)
        return takes_no_warm_up(task);
    double call_s = m->round.first_call_s;
    if (m->warmup.least_s > 0 || task->slow_laps > 0)
        return false;
    if (call_is_dear(call_s) && task->round > 1 && warmup_is_familiar(&m->warmup))
        return true;
    if (task->effort == EFFORT_LEAST && call_s >= LONG_CALL_S &&
        call_s <= AS_BEFORE * task->expected_s)
        return true;
    return call_s >= VERY_LONG_CALL_S && !m->harness.callee->may_compile_in_calls &&
           m->warmup.process_is_warm && warmup_is_familiar(&m->warmup);
}

// A first call may have a start-up in it, so only a second long call skips the case.
static bool passes_trial_call(Measurement *m, Mode mode)
{
    Harness *harness = &m->harness;
    double limit_s = harness->task->method.skip_above_s;
    double call_s = m->round.first_call_s;
    if (harness->task->has_trial_call && call_s > limit_s &&
        !harness_time(harness, mode, 1, &call_s))
        return false;
    m->is_too_long = harness->task->has_trial_call && call_s > limit_s;
    return harness_expect(harness, STATUS_SKIPPED,
                          m->is_too_long ? "its calls are too long" : NULL);
}

static bool probe_streams(Measurement *m)
{
    if (harness_is_on_gpu(&m->harness) && !device_time_probe_streams(&m->harness))
        return false;
    m->harness.leaves_its_stream =
        m->harness.stream_probe.synchronises || m->harness.stream_probe.escapes;
    return true;
}

// Only a second call shows whether the first has left the right state.
static bool check_second_step(Measurement *m, Mode mode)
{
    return !traits_are_stateful(&m->harness.traits) || m->harness.calls_made != 1 ||
           measurement_checked_call(m, mode, CHECK_LAST, &(double){0});
}

// A poisoned heap slows a call, so it is left to the guard of checks; unless that will not run, has
// slots, or would have to make a very long call for it.
static bool poisons_first_call(const Measurement *m)
{
    const Harness *harness = &m->harness;
    const Task *task = harness->task;
    double likely_s = fmax(task->expected_s, harness_uses_gpu(harness) ? 0 : task->traits.call_s);
    if (!harness->callee->poison_pools || takes_no_warm_up(task))
        return false;
    return m->guards_due & GUARD_CHECKS
               ? likely_s >= VERY_LONG_CALL_S || mode_has_slots(harness->mode)
               : (m->guards_due & GUARD_TELLING) != 0;
}

static bool first_call(Measurement *m)
{
    bool has_slots = mode_has_slots(m->harness.mode);
    Mode mode = has_slots ? MODE_RESIDENT : m->harness.mode;
    // Until the stream probe has shown which streams the variant uses, transfers trust none.
    m->harness.leaves_its_stream = true;
    uint32_t guards = m->guards_due;
    if (task_may_skip_guards(m->harness.task))
        m->guards_due &= GUARD_THREADS;
    if (m->guards_due & GUARD_INPUTS && !m->is_redone &&
        !new_inputs_probe_setup(&m->harness, &m->setup_probe_s))
        return false;
    m->harness.poisons_heap = m->sampled.has_poisoned_heap = poisons_first_call(m);
    bool is_right = measurement_checked_call(m, mode, CHECK_FIRST, &m->round.first_call_s);
    m->harness.poisons_heap = false;
    if (!is_right || !check_second_step(m, mode) || !passes_trial_call(m, mode) ||
        (has_slots && !(probe_streams(m) && admission_pass(m, &m->round.first_call_s))))
        return false;

    warmup_add(&m->warmup, m->round.first_call_s, m->round.first_call_s);
    if (first_call_is_sample(m)) {
        g_array_append_val(m->samples_s, m->round.first_call_s);
    } else {
        m->round.warmup_calls = 1;
        m->guards_due = guards;
    }
    return true;
}

// A slow first call can mislead the stream probe, so this one serves only the warm-up's transfers.
static bool probe_for_warm_up(Measurement *m)
{
    return !mode_transfers(m->harness.mode) || warmup_is_over(&m->warmup) || probe_streams(m);
}

#define AS_DECLARATION(id, member, sides, stand_in, meter) Meter meter;
EACH_METERED_METRIC(AS_DECLARATION)

#define AS_METER(id, member, sides, stand_in, meter) [METRIC_##id] = (meter),
static Meter *const meters[METRIC_COUNT] = {EACH_METERED_METRIC(AS_METER)};

static bool read_meters(Measurement *m)
{
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        if (meters[metric] && metric_is_measured_on(metric, m->harness.side) &&
            !meters[metric](&m->harness, round_metric(&m->round, metric)))
            return false;
    return true;
}

static bool time_parts(Measurement *m)
{
    Harness *harness = &m->harness;
    harness->sample_calls = m->round.calls;
    bool timed = read_meters(m);
    if (timed && mode_transfers(harness->mode)) {
        double median_s = median_of((const double *)m->samples_s->data, m->samples_s->len);
        if (median_s >= LONG_CALL_S && !harness->slot_count &&
            m->round.first_call_s <= AS_BEFORE * median_s)
            m->round.steps = harness->latest_steps;
        else
            timed = steps_measure(harness, median_s, &m->round.steps);
    }
    measurement_book(m, &m->round.sampling_s);
    return timed;
}

// The first call has already checked the transfers, so long ones are not made again.
static bool last_call(Measurement *m)
{
    bool skips_transfers =
        harness_is_on_gpu(&m->harness) && m->warmup.low_s >= LONG_CALL_S && !m->harness.slot_count;
    return m->ended_checked ||
           measurement_checked_call(m, skips_transfers ? MODE_RESIDENT : m->harness.mode,
                                    CHECK_LAST, &(double){0});
}

static bool run_guards(Measurement *m)
{
    if (!m->guards_due)
        return true;
    m->sampled.median_s = median_of((const double *)m->samples_s->data, m->samples_s->len);
    bool passed = guards_run(&m->harness, &m->guards_due, &m->sampled, &m->round);
    measurement_book(m, &m->round.guards_s);
    return passed;
}

// Two calls that both compile look like a steady pair. The guards' calls then show the fall.
static bool doubt_early_end(Measurement *m)
{
    m->harness.must_be_redone |=
        warmup_ends_early(&m->warmup) && warmup_was_cut_short(&m->warmup) &&
        !m->harness.findings.remembers && call_fell(m->harness.least_call_s, m->warmup.low_s);
    return true;
}

static bool provide_data(Measurement *m)
{
    return measurer_provide_data(m->measurer, &m->harness);
}

// A brief visit stays where it is: it has too few calls to get used to another core.
static bool change_core(Measurement *m)
{
    if (m->harness.task->effort != EFFORT_BRIEF)
        team_move_on(m->harness.team, m->harness.task->core_draw);
    return true;
}

static bool follow_first_visit(Measurement *m)
{
    const Revisit *revisit = &m->harness.task->revisit;
    m->harness.leaves_its_stream = revisit->leaves_its_stream;
    m->harness.slot_count = mode_has_slots(m->harness.mode) ? revisit->calls : 0;
    return true;
}

// A trace that cannot begin ends the job, and is no failure of the case's.
static bool begin_trace(Measurement *m)
{
    m->round.trace_problem = text_keep(m->harness.device->trace_begin());
    m->is_done = m->round.trace_problem != NULL;
    m->harness.slot_count = mode_has_slots(m->harness.mode);
    return true;
}

// A long call needs no more warming than its slow start.
static bool warm_up_for_trace(Measurement *m)
{
    const Task *task = m->harness.task;
    if (task->expected_s < LONG_CALL_S || m->warmup.least_s > 0)
        return sampling_warm_up(m);
    for (uint32_t lap = 0; lap < task->slow_laps; lap++)
        if (!harness_time(&m->harness, m->harness.mode, 1, &(double){0}))
            return false;
    return true;
}

static bool take_trace(Measurement *m)
{
    bool traced = tracing_take(&m->harness, &m->round);
    measurement_book(m, &m->round.sampling_s);
    return traced;
}

// A built-in CPU variant needs no further check, since its other rounds meet the other poison.
static bool time_fresh_call(Measurement *m)
{
    Harness *harness = &m->harness;
    bool on_gpu = harness_is_on_gpu(harness);
    measurement_book(m, &m->round.prepare_s);
    if (!(on_gpu ? first_call_on_gpu : first_call_on_cpu)(m->measurer, harness, &m->round.steps))
        return false;
    m->round.calls = 1;
    m->round.first_call_s = first_call_total_s(&m->round.steps);
    g_array_append_val(m->samples_s, m->round.first_call_s);
    harness->has_one_set = true; // that of its setup, which it may keep
    m->is_done = !on_gpu && !harness->task->is_foreign && harness->task->method.rounds > 1;
    if (m->is_done)
        measurement_book(m, &m->round.sampling_s);
    return true;
}

// A fresh call has met one poison, and on the GPU has had no canaries round its buffers.
static bool check_fresh_call(Measurement *m)
{
    return measurement_checked_call(m, harness_is_on_gpu(&m->harness) ? MODE_RESIDENT : MODE_CPU,
                                    CHECK_LAST, &(double){0});
}

// The device time of later calls tells the kernel from the cost of its first launch.
static bool time_later_calls(Measurement *m)
{
    bool is_traced = m->harness.task->traces_first_call && harness_is_on_gpu(&m->harness);
    bool timed =
        read_meters(m) &&
        (!is_traced || (begin_trace(m) && (m->is_done || tracing_take(&m->harness, &m->round))));
    measurement_book(m, &m->round.sampling_s);
    return timed;
}

static bool share_reference(Measurement *m)
{
    bool made = reference_job_run(&m->harness, &m->shared);
    measurer_drop_data(m->measurer);
    team_release(m->harness.team);
    measurement_book(m, &m->round.prepare_s);
    return made;
}

// Nothing is called but the reference, and the case once.
static bool call_for_profiler(Measurement *m)
{
    Harness *harness = &m->harness;
    Mode mode = mode_when_alone(harness->mode);
    harness->slot_count = mode_has_slots(mode);
    if (!harness_get_ready_for_check(harness, mode, CHECK_FIRST))
        return false;
    harness->leaves_its_stream = true;
    bool can_mark = !backend_load(m->measurer->backend);
    if (can_mark)
        harness->device->mark(PROFILE_RANGE);
    bool called = harness_time_once_ready(harness, mode, 1, &m->round.first_call_s);
    if (can_mark)
        harness->device->mark(NULL);
    g_array_append_val(m->samples_s, m->round.first_call_s);
    return called && verify_call(harness, mode, CHECK_FIRST);
}

// NVIDIA's libraries read this as they start.
static bool forgo_tf32(G_GNUC_UNUSED Measurement *m)
{
    g_setenv("NVIDIA_TF32_OVERRIDE", "0", TRUE);
    return true;
}

static bool check_without_tf32(Measurement *m)
{
    m->guards_due &= GUARD_INPUTS | GUARD_TELLING | GUARD_CHECKS;
    m->sampled.median_s = m->harness.task->expected_s;
    return guards_run(&m->harness, &m->guards_due, &m->sampled, &m->round);
}

static JobStep *const *const steps_of_job[JOB_COUNT] = {
    [JOB_FIRST_VISIT] =
        STEPS(change_core, provide_data, set_up, first_call, gpu_use_find, probe_for_warm_up,
              sampling_warm_up, probe_streams, sampling_take, mapped_reach_check, time_parts,
              last_call, run_guards, doubt_early_end),
    [JOB_REVISIT] = STEPS(change_core, follow_first_visit, provide_data, set_up, sampling_warm_up,
                          sampling_take_again, last_call),
    [JOB_FIRST_CALL] = STEPS(change_core, provide_data, time_fresh_call, set_up, check_fresh_call,
                             gpu_use_find, probe_streams, time_later_calls),
    [JOB_TRACE] =
        STEPS(change_core, begin_trace, provide_data, set_up, warm_up_for_trace, take_trace),
    [JOB_REFERENCE] = STEPS(forgo_tf32, provide_data, share_reference),
    [JOB_WITHOUT_TF32] = STEPS(forgo_tf32, provide_data, set_up, first_call, check_without_tf32),
    [JOB_PROFILE] = STEPS(change_core, provide_data, set_up, call_for_profiler),
};

static JobStep *const *steps_of(const Measurement *m)
{
    Job job = m->harness.task->job;
    JobStep *const *own = callee_of(&m->measurer->module->binding.call, NULL)->steps[job];
    return own ? own : steps_of_job[job];
}

static Measurement begin(Measurer *measurer, const Task *task, GArray *samples_s)
{
    const Backend *backend = measurer->backend;
    Measurement m = {.measurer = measurer,
                     .harness = {.task = task,
                                 .device = &backend->device,
                                 .heartbeat = measurer->heartbeat,
                                 .team = &measurer->team,
                                 .gpu_ordinal = backend->ordinal,
                                 .is_declared = measurer->module->binding.is_declared,
                                 .has_own_clock = backend->has_own_clock,
                                 .reading_s = INFINITY,
                                 .least_call_s = INFINITY,
                                 .findings = task->findings,
                                 .may_use_gpu = gpu_use_is_possible(task),
                                 .call_phase = PHASE_CALL,
                                 .own_setup_s = NAN,
                                 .traits = task->traits,
                                 .poison = FIRST_POISON,
                                 .calls_made = measurer->calls_made,
                                 .verdict.passing_tolerance = NAN},
                     .samples_s = samples_s,
                     .round = round_without_times(STATUS_OK, NULL),
                     .step_began_s = backend->device.now_s(),
                     .setup_probe_s = NAN,
                     .guards_due = task->guards};
    m.round.prepare_s = m.round.verify_s = m.round.warmup_s = m.round.sampling_s = 0;
    m.round.visits = 1;
    if (traits_are_stateful(&task->traits)) // no reference has outputs for other inputs
        m.guards_due &= ~GUARD_INPUTS;
    m.harness.latest_steps = m.round.steps;
    harness_choose_calling(&m.harness, &measurer->module->binding.call);
    return m;
}

static double start_up_s(const Measurement *m)
{
    return m->load_s + fmax(fmax(m->round.first_call_s, m->setup_probe_s), 0);
}

static Visit take_steps(Measurement *m)
{
    Harness *harness = &m->harness;
    bool measured = true;
    for (JobStep *const *step = steps_of(m); *step && measured && !m->is_done; step++)
        measured = (*step)(m);
    if (measured && m->samples_s->len > 0)
        summarise(m);
    // After a failure the process is given up, and its teardown might only hide the reason.
    if (!status_is_failure(harness->status) && !harness->is_spoiled && harness->variant)
        harness_end(harness);
    g_clear_pointer(&harness->slots, slots_abandon);
    femode_t mode = float_mode_take();
    if (m->has_float_mode)
        *(femode_t *)g_hash_table_lookup(m->measurer->float_modes, harness->variant) = mode;
    team_release(harness->team);
    m->measurer->calls_made = harness->calls_made + COMPARED_CALLS; // meters do not count theirs
    if (measured)
        return (Visit){m->round,
                       harness->leaves_its_stream,
                       .shared_bytes = m->shared.bytes,
                       .traits = harness->traits,
                       .outputs_digest = m->shared.digest,
                       .page_faults = m->page_faults,
                       .start_up_s = start_up_s(m)};
    g_array_set_size(m->samples_s, 0);
    Visit failed = {round_without_times(harness->status, harness->reason),
                    .may_keep = harness->may_keep,
                    .failed_a_question = m->shared.failed_a_question,
                    .differs = harness->verdict.differs,
                    .calls_made = harness->calls_made,
                    .needs_new_process = harness->is_spoiled};
    failed.round.passing_tolerance = harness->verdict.passing_tolerance;
    failed.round.skip_cause = m->is_too_long ? SKIP_PREDICTED : failed.round.skip_cause;
    return failed;
}

// What the guards have found stays, and the time so far counts as theirs.
static void begin_again(Measurement *m, Task *task)
{
    Round earlier = m->round;
    task->findings = earlier.findings;
    task->guards = m->guards_due;
    task->expected_s = NAN;
    *m = begin(m->measurer, task, g_array_set_size(m->samples_s, 0));
    m->is_redone = true;
    m->round.cores_used = earlier.cores_used;
    m->round.empty_check = earlier.empty_check;
    m->round.guards_s = round_own_time_s(&earlier);
}

// A guard's finding can change how a case must be measured. Each guard runs once, and a time cannot
// fall for ever, so this ends.
Visit visit_case(Measurer *measurer, Task task, GArray *samples_s)
{
    Measurement m = begin(measurer, &task, samples_s);
    Visit visit = take_steps(&m);
    double first_start_up_s = visit.start_up_s;
    while (m.harness.must_be_redone && task.job != JOB_WITHOUT_TF32) {
        begin_again(&m, &task);
        visit = take_steps(&m);
    }
    visit.start_up_s = first_start_up_s;
    return visit;
}
