#include "measure/verify.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "measure/elements.h"
#include "measure/team.h"

// As floats these are NaN and a huge number.
static const int poisons[] = {[CHECK_FIRST] = 0xFF, [CHECK_LAST] = 0x7F};

static uint32_t checked_set(const Trial *trial, Check check)
{
    return (uint32_t)check % trial->bench->shape.sets;
}

// Where a call's outputs are compared.
static Place host_place(Mode mode)
{
    return mode == MODE_PINNED ? PLACE_PINNED : PLACE_HOST;
}

bool verify_poison(Trial *trial, Mode mode, Check check)
{
    const Bench *bench = trial->bench;
    uint32_t set = trial->next_set = checked_set(trial, check);
    for (uint32_t i = 0; i < bench->shape.count; i++) {
        const Buffer *buffer = &bench->shape.buffers[i];
        if (buffer_is_input(buffer))
            continue;
        team_fill(bench_pointers(bench, host_place(mode), set)[i], poisons[check], buffer->bytes);
        if (mode != MODE_CPU &&
            !trial_succeeds(trial, trial->device->fill(bench_pointers(bench, PLACE_DEVICE, set)[i],
                                                       poisons[check], buffer->bytes)))
            return false;
    }
    return true;
}

static bool fetch(Trial *trial, void *to, const void *from, uint64_t bytes)
{
    return trial_succeeds(trial, trial->device->copy(to, from, bytes, COPY_DOWNLOAD)) &&
           trial_succeeds(trial, trial->device->synchronise());
}

static bool guards_hold(Trial *trial, Mode mode, const char *name, const char *memory,
                        uint64_t bytes)
{
    // The end first: an overrun also reaches the guard before the next buffer.
    const char *guards[] = {memory + bytes, memory - GUARD_BYTES};
    for (size_t side = 0; side < 2; side++) {
        unsigned char guard[GUARD_BYTES];
        if (mode == MODE_CPU)
            memcpy(guard, guards[side], sizeof guard);
        else if (!fetch(trial, guard, guards[side], sizeof guard))
            return false;
        for (size_t i = 0; i < sizeof guard; i++)
            if (guard[i] != GUARD_BYTE)
                return trial_expect(trial, STATUS_WRONG,
                                    text_format("it wrote %s of %s",
                                                side ? "before the start" : "past the end", name));
    }
    return true;
}

static bool stayed_in_bounds(Trial *trial, Mode mode, uint32_t set)
{
    const Bench *bench = trial->bench;
    void **pointers = bench_pointers(bench, mode == MODE_CPU ? PLACE_HOST : PLACE_DEVICE, set);
    for (uint32_t i = 0; i < bench->shape.count; i++) {
        const Buffer *buffer = &bench->shape.buffers[i];
        if (buffer->work.copies &&
            !guards_hold(trial, mode, buffer->declared.name, pointers[i], buffer->bytes))
            return false;
    }
    return !trial->scratch_block ||
           guards_hold(trial, mode, "its scratch", trial->scratch_block + GUARD_BYTES,
                       trial->call.scratch_bytes);
}

static bool left_inputs_alone(Trial *trial, Mode mode)
{
    const Bench *bench = trial->bench;
    uint64_t words = bench->shape.source_bytes / 8;
    uint64_t sum = 0;
    if (mode == MODE_CPU)
        sum = team_checksum(bench->blocks[PLACE_HOST].memory, words);
    else if (!trial_succeeds(
                 trial, trial->device->checksum(bench->blocks[PLACE_DEVICE].memory, words, &sum)))
        return false;
    return trial_expect(trial, STATUS_WRONG,
                        sum == bench->source_checksum ? NULL
                                                      : "it wrote to an input, or beside one");
}

static bool fetch_resident_outputs(Trial *trial, Mode mode, uint32_t set)
{
    const Bench *bench = trial->bench;
    for (uint32_t i = 0; mode != MODE_CPU && i < bench->shape.count; i++) {
        const Buffer *buffer = &bench->shape.buffers[i];
        if (buffer_is_output(buffer) && (mode == MODE_RESIDENT || buffer->declared.resident) &&
            !fetch(trial, bench_pointers(bench, host_place(mode), set)[i],
                   bench_pointers(bench, PLACE_DEVICE, set)[i], buffer->bytes))
            return false;
    }
    return true;
}

static const char *first_difference(const Shape *shape, const gx_call *got, const gx_call *want)
{
    const char *problem = NULL;
    for (uint32_t i = 0; i < shape->count && !problem; i++) {
        const Buffer *buffer = &shape->buffers[i];
        if (buffer_is_output(buffer))
            problem = compare_elements(
                &buffer->declared, got->buf[i], want->buf[i],
                MIN(buffer_length(buffer, want->buf), buffer->declared.count), got->tolerance);
    }
    return problem;
}

static const char *judge_outputs(const Trial *trial, Mode mode, uint32_t set)
{
    const Bench *bench = trial->bench;
    gx_call want = bench_wanted_call(bench, set);
    gx_call got = trial->call;
    got.buf = bench_pointers(bench, host_place(mode), set);
    for (uint32_t i = 0; i < bench->shape.count; i++) {
        const Buffer *buffer = &bench->shape.buffers[i];
        if (buffer_length(buffer, got.buf) > buffer->declared.count)
            return text_format("%s is %" PRIu64 ", but %s holds only %" PRIu64,
                               buffer->declared.length_from, buffer_length(buffer, got.buf),
                               buffer->declared.name, buffer->declared.count);
    }
    const gx_workload *workload = &bench->module->workload;
    return workload->check ? workload->check(&got, &want)
                           : first_difference(&bench->shape, &got, &want);
}

bool verify_outputs(Trial *trial, Mode mode, Check check)
{
    const char *problem = judge_outputs(trial, mode, checked_set(trial, check));
    if (problem && check == CHECK_LAST)
        problem = text_format("right on its first call, but not on its last: %s", problem);
    return trial_expect(trial, STATUS_WRONG, problem);
}

bool verify_bounds(Trial *trial, Mode mode, Check check)
{
    return stayed_in_bounds(trial, mode, checked_set(trial, check)) &&
           left_inputs_alone(trial, mode);
}

bool verify_call(Trial *trial, Mode mode, Check check)
{
    return verify_bounds(trial, mode, check) &&
           fetch_resident_outputs(trial, mode, checked_set(trial, check)) &&
           verify_outputs(trial, mode, check);
}
