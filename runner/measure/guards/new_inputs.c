#include "measure/guards/new_inputs.h"

#include <math.h>

#include "base/text.h"
#include "measure/inputs.h"
#include "measure/ready.h"
#include "measure/reference.h"
#include "measure/timing.h"

// All of these are guesses.
#define SLOWER 1.2    // a call on new inputs, over one on inputs that it has met
#define HELD_SLOWER 2 // the same for held inputs, with which a lone call is noisier
#define LEAST_EXCESS_S 0.5e-6
#define SLOWER_AFTER_SETUP 5 // a first call may also touch what its setup allocated
#define LEAST_EXCESS_AFTER_SETUP_S 20e-6
#define COLD_SHARE 1e-4 // of a refill's time: about what it adds to the call after it
#define PRACTICE_S 1e-3

enum { PAIRS = 11, MOST_MISSES = 1, TRIES = 3, MOST_PRACTICE = 256, DEAR_FROM_BYTES = 8 << 20 };

// Switches to the other inputs that have a reference, and notes whether they differ.
static bool flip_inputs(Harness *harness, bool (*change)(Harness *, uint64_t))
{
    const PointData *data = harness->data;
    uint64_t checksum = data->source_checksum;
    if (data_can_vary(data) && !change(harness, inputs_other_known_generation(harness)))
        return false;
    harness->findings.has_fixed_inputs =
        data->source_checksum == checksum && !data->shape.binding->held_inputs_vary;
    return true;
}

// The earlier inputs have been overwritten, so their outputs can come only from a copy of them, or
// from a result that was kept.
static bool gave_earlier_outputs(const Harness *failed, Check check)
{
    Harness harness = *failed;
    harness.status = STATUS_OK;
    return !harness.findings.has_fixed_inputs && harness.traits.calls == CALLS_REPEAT &&
           flip_inputs(&harness, inputs_refill) && reference_provide(&harness) &&
           verify_outputs_as_first_set(&harness, harness_barest_mode(&harness), check);
}

// What would explain the failure of a call on other inputs than its setup was given.
static Keeping keeping_of(const Harness *failed, Check check)
{
    Harness harness = *failed;
    if (failed->status != STATUS_WRONG ||
        !verify_bounds(&harness, harness_barest_mode(failed), check))
        return INPUTS_FATAL;
    return gave_earlier_outputs(failed, check) ? INPUTS_IGNORED : INPUTS_KEPT;
}

static bool time_on_other_inputs(Harness *harness, Mode mode, Check check, double *call_s)
{
    harness->call_phase = PHASE_OTHER_INPUTS;
    bool timed = harness_time_for_check(harness, mode, check, call_s);
    harness->call_phase = PHASE_CALL;
    return timed;
}

bool new_inputs_probe_setup(Harness *harness, double *call_s)
{
    Mode mode = harness_barest_mode(harness);
    if (!harness->variant->setup || harness->findings.keeping)
        return true;
    if (!flip_inputs(harness, inputs_refill))
        return false;
    if (harness->findings.has_fixed_inputs && harness_sets(harness) == 1)
        return true;
    bool follows = time_on_other_inputs(harness, mode, CHECK_LAST, call_s) &&
                   verify_call(harness, mode, CHECK_LAST);
    if (!follows && harness->status != STATUS_TIMEOUT)
        harness->may_keep = keeping_of(harness, CHECK_LAST);
    return follows;
}

// Calls as the samples are made: through the other sets, or on the one set again and again.
static bool practise(Harness *harness, Mode mode, double *least_s)
{
    double end_s = harness->device->now_s() + PRACTICE_S;
    for (int calls = 0; calls < MOST_PRACTICE && harness->device->now_s() < end_s &&
                        (!harness->findings.rotates || harness->next_set > 0);
         calls++) {
        double call_s = 0;
        if (!harness_time(harness, mode, 1, &call_s))
            return false;
        *least_s = fmin(*least_s, call_s);
    }
    return true;
}

static bool time_as_is(Harness *harness, Mode mode, double *call_s)
{
    return harness_get_ready_as_is(harness, mode, 1) &&
           harness_time_once_ready(harness, mode, 1, call_s);
}

typedef struct {
    int profits, slow_firsts;
    double first_s; // the quickest call after a setup
} Pairs;

// Both calls have the same inputs, freshly written, so only having met them sets the second apart.
// If the variant keeps its inputs, both also follow a setup, as each of its timed calls would then
// have to. That must mend more than it costs.
static bool take_pair(Harness *harness, Mode mode, Pairs *pairs)
{
    double new_s = 0;
    double again_s = 0;
    double practised_s = INFINITY;
    if (!ready_forget(harness, mode) || !time_as_is(harness, mode, &new_s) ||
        !practise(harness, mode, &practised_s) || !ready_pretend_to_forget(harness, mode) ||
        !time_as_is(harness, mode, &again_s))
        return false;
    bool follows_setup = harness->findings.keeping && !harness->findings.has_fixed_inputs;
    double first_s = fmin(new_s, again_s);
    double slower = harness->data->shape.binding->callee_holds_inputs ? HELD_SLOWER : SLOWER;
    pairs->profits += new_s > slower * again_s + LEAST_EXCESS_S &&
                      !(follows_setup && new_s - again_s < again_s - practised_s);
    pairs->slow_firsts +=
        follows_setup && first_s > SLOWER_AFTER_SETUP * practised_s + LEAST_EXCESS_AFTER_SETUP_S;
    pairs->first_s = fmin(pairs->first_s, first_s);
    return true;
}

// A slow first call may prepare what its setup left undone, or do work whose result it keeps. So
// the inputs change with no setup. A call that is then as slow has had to do that work again.
static bool explain_slow_first(Harness *harness, Mode mode, double first_s)
{
    Findings *findings = &harness->findings;
    double call_s = INFINITY;
    for (int try = 0; try < TRIES && call_s > first_s / 2; try++) {
        if (!inputs_change(harness, harness->data->known_generation) ||
            !harness_time(harness, mode, 1, &call_s) || !flip_inputs(harness, inputs_refill))
            return false;
        if (!time_on_other_inputs(harness, mode, CHECK_FIRST, &call_s)) {
            harness->may_keep = INPUTS_FATAL;
            return false;
        }
    }
    findings->remembers = call_s > first_s / 2;
    if (!verify_call(harness, mode, CHECK_FIRST)) {
        Keeping keeping = keeping_of(harness, CHECK_FIRST);
        if (keeping == INPUTS_FATAL) {
            harness->may_keep = keeping;
            return false;
        }
        findings->keeping = keeping;
        harness->status = STATUS_OK;
    }
    return inputs_change(harness, harness->data->known_generation);
}

static bool take_pairs(Harness *harness, Mode mode)
{
    Findings *findings = &harness->findings;
    Pairs pairs = {.first_s = INFINITY};
    int taken = 0;
    for (; taken < PAIRS && taken - pairs.profits <= MOST_MISSES; taken++)
        if (!take_pair(harness, mode, &pairs))
            return false;
    findings->remembers = taken - pairs.profits <= MOST_MISSES;
    bool is_slow = !findings->remembers && pairs.slow_firsts == taken;
    if (is_slow && findings->keeping == INPUTS_KEPT &&
        !explain_slow_first(harness, mode, pairs.first_s))
        return false;
    findings->prepares_late = is_slow && !findings->remembers;
    return inputs_make_known(harness);
}

// What a setup is given may be copied only by the call after it, as a lazy library does. A variant
// that then gives just the earlier outputs has kept its result instead.
static bool check_on_new_inputs(Harness *harness, Mode mode, double *call_s)
{
    bool may_keep = harness->variant->setup && !harness->findings.keeping &&
                    !harness->findings.has_fixed_inputs;
    if ((may_keep ? time_on_other_inputs : harness_time_for_check)(harness, mode, CHECK_FIRST,
                                                                   call_s) &&
        verify_call(harness, mode, CHECK_FIRST))
        return true;
    Keeping keeping = keeping_of(harness, CHECK_FIRST);
    harness->may_keep = may_keep && keeping != INPUTS_IGNORED ? keeping : INPUTS_FOLLOWED;
    if (harness->status == STATUS_WRONG && !harness->findings.has_fixed_inputs)
        harness->reason = text_format(
            "right at first, but not once its inputs changed%s: %s",
            keeping == INPUTS_IGNORED ? ", when it kept an earlier result" : "", harness->reason);
    return false;
}

bool new_inputs_test(Harness *harness, double median_s)
{
    Mode mode = harness_barest_mode(harness);
    double began_s = harness->device->now_s();
    double new_s = 0;
    if (!flip_inputs(harness, inputs_change))
        return false;
    double cold_s = COLD_SHARE * (harness->device->now_s() - began_s);
    if (!check_on_new_inputs(harness, mode, &new_s))
        return false;
    if (harness->findings.remembers)
        return true;
    if (new_s < LONG_CALL_S && harness->data->shape.block_bytes < DEAR_FROM_BYTES)
        return take_pairs(harness, mode);
    double again_s = median_s;
    harness_use_team(harness);
    harness->next_set = 0;
    if ((mode != harness->mode || harness->findings.rotates || isnan(median_s)) &&
        !harness_time(harness, mode, 1, &again_s))
        return false;
    return new_s < SLOWER * fmin(again_s, median_s) + cold_s || take_pairs(harness, mode);
}
