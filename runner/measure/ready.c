#include "measure/ready.h"

#include "measure/burst.h"
#include "measure/inputs.h"
#include "measure/verify.h"

static bool evict_data(Harness *harness, Mode mode)
{
    const PointData *data = harness->data;
    for (uint32_t slot = 0; slot < (mode_has_slots(mode) ? harness->slot_count : 1); slot++) {
        void **pointers = mode_has_slots(mode)
                              ? slots_host(harness->slots, slot)
                              : data_pointers(data, mode_table[mode].home, harness->next_set);
        for (uint32_t i = 0; !mode_is_resident(mode) && i < data->shape.count; i++)
            team_evict(pointers[i], data->shape.buffers[i].bytes);
    }
    if (mode_suits(mode, GX_GPU))
        return harness_succeeds(harness, harness->device->evict_cache());
    team_evict(harness->call.scratch, harness->call.scratch_bytes);
    return true;
}

bool harness_get_ready_as_is(Harness *harness, Mode mode, uint32_t calls)
{
    heartbeat_send(harness->heartbeat, PHASE_DATA);
    bool ready =
        (!mode_has_slots(mode) || burst_provide(harness, mode)) &&
        harness_restore_inputs(harness, mode, calls) &&
        (harness->task->method.cache == CACHE_WARM || evict_data(harness, mode)) &&
        (!mode_suits(mode, GX_GPU) || harness_succeeds(harness, harness->device->synchronise()));
    heartbeat_send(harness->heartbeat, harness->call_phase);
    return ready;
}

bool harness_get_ready(Harness *harness, Mode mode, uint32_t calls)
{
    return (!harness->findings.remembers || ready_forget(harness, mode)) &&
           harness_get_ready_as_is(harness, mode, calls);
}

bool ready_moves_data(const Harness *harness)
{
    return shape_has_inout(&harness->data->shape) || harness->findings.remembers ||
           callee_renewing(harness->callee) == RENEWS_FOR_EACH_CALL ||
           harness->task->method.cache == CACHE_COLD;
}

// On the GPU, another kernel goes over the buffers, as one does to poison them.
static bool pretend_to_poison(Harness *harness, Mode mode)
{
    const PointData *data = harness->data;
    for (uint32_t i = 0; i < data->shape.count; i++) {
        const Buffer *buffer = &data->shape.buffers[i];
        if (!harness_poisons(harness, buffer))
            continue;
        if (!mode_is_resident(mode))
            team_rewrite(data_pointers(data, PLACE_HOST, 0)[i], buffer->bytes);
        else if (!verify_sum_on_gpu(harness, data_pointers(data, PLACE_DEVICE, 0)[i], buffer->bytes,
                                    SUM_QUICK, &(uint64_t){0}))
            return false;
    }
    return true;
}

// Held inputs whose outputs cannot be compared can still be new to a timed call.
static bool can_renew_inputs(const Harness *harness)
{
    return !harness->findings.has_fixed_inputs || harness->data->shape.binding->callee_holds_inputs;
}

// A refill leaves the driver's launching code cold, and only a kernel warms it. So this ends with
// the same kernel as ready_pretend_to_forget does.
bool ready_forget(Harness *harness, Mode mode)
{
    return (!can_renew_inputs(harness) || inputs_change(harness, inputs_new_generation(harness))) &&
           verify_poison(harness, mode, CHECK_FIRST) &&
           (!mode_is_resident(mode) || pretend_to_poison(harness, mode));
}

bool ready_pretend_to_forget(Harness *harness, Mode mode)
{
    // Held inputs take turns between two places in the heap, of which one may be the slower. An odd
    // count of changes to a pair of calls gives each call both.
    int changes = harness->data->shape.binding->callee_holds_inputs ? 2 : 1;
    for (int made = 0; made < changes && can_renew_inputs(harness); made++)
        if (!inputs_change(harness, harness->data->generation))
            return false;
    harness->next_set = 0;
    return pretend_to_poison(harness, mode);
}

Mode harness_lone_mode(const Harness *harness)
{
    if (!harness_is_on_gpu(harness))
        return MODE_CPU;
    return harness->slot_count ? mode_when_bare(harness->mode) : MODE_RESIDENT;
}

const char *harness_start_lone_call(Harness *harness)
{
    Mode mode = harness_lone_mode(harness);
    if (mode_has_slots(mode))
        return burst_start_call(harness, 0);
    harness_take_next_set(harness, mode_table[mode].work);
    return harness_start(harness, NO_SLOT);
}

const char *harness_finish_lone_call(Harness *harness)
{
    return harness_finish(harness, mode_has_slots(harness_lone_mode(harness)) ? 1 : 0);
}

bool harness_bracket(Harness *harness, BracketKind kind, bool is_blocked, BracketReading *reading)
{
    return harness_get_ready(harness, harness_lone_mode(harness), 1) &&
           harness_succeeds(harness, harness->device->bracket_open(kind, is_blocked)) &&
           harness_succeeds(harness, harness_start_lone_call(harness)) &&
           harness_succeeds(harness, harness_finish_lone_call(harness)) &&
           harness_succeeds(harness, harness->device->bracket_close(reading));
}
