#include "measure/verify.h"

#include <string.h>

#include "base/text.h"
#include "measure/elements.h"
#include "measure/guest/guest.h"
#include "measure/judge.h"
#include "measure/team.h"

enum { DIGEST_FROM_BYTES = 256 << 10 };

// They change places from round to round, since a long case may have only one call in each.
static int poison_for(const Trial *trial, Check check)
{
    return (trial->task->round + check) % 2 ? FIRST_POISON : LAST_POISON;
}

uint32_t verify_set(const Trial *trial, Check check)
{
    return (uint32_t)check % trial_sets(trial);
}

// Where a call's outputs are compared.
static Place host_place(Mode mode)
{
    return mode_is_resident(mode) ? PLACE_HOST : mode_table[mode].home;
}

bool verify_poison(Trial *trial, Mode mode, Check check)
{
    const Bench *bench = trial->bench;
    uint32_t set = trial->next_set = verify_set(trial, check);
    for (uint32_t i = 0; i < bench->shape.count; i++) {
        const Buffer *buffer = &bench->shape.buffers[i];
        if (!trial_poisons(trial, buffer))
            continue;
        if (!mode_is_resident(mode)) // or else the check fetches all of it
            team_fill(bench_pointers(bench, host_place(mode), set)[i], poison_for(trial, check),
                      buffer->bytes);
        if (mode_suits(mode, GX_GPU) &&
            !trial_succeeds(trial, trial->device->fill(bench_pointers(bench, PLACE_DEVICE, set)[i],
                                                       poison_for(trial, check), buffer->bytes)))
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
        if (!mode_suits(mode, GX_GPU))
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
    void **pointers = bench_pointers(bench, mode_table[mode].work, set);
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
    if (!mode_suits(mode, GX_GPU))
        sum = team_checksum(bench->blocks[PLACE_HOST].memory, words);
    else if (!trial_succeeds(trial, trial->device->checksum(bench->blocks[PLACE_DEVICE].memory,
                                                            words, SUM_QUICK, &sum)))
        return false;
    return trial_expect(trial, STATUS_WRONG,
                        sum == bench->source_checksum ? NULL
                                                      : "it wrote to an input, or beside one");
}

static bool fetch_resident_outputs(Trial *trial, Mode mode, uint32_t set)
{
    const Bench *bench = trial->bench;
    if (!mode_suits(mode, GX_GPU))
        return true;
    Transfer transfer = {&bench->shape,
                         trial->device,
                         bench_pointers(bench, host_place(mode), set),
                         bench_pointers(bench, PLACE_DEVICE, set),
                         true,
                         trial_returned(trial)};
    for (uint32_t i = 0; i < bench->shape.count; i++) {
        const Buffer *buffer = &bench->shape.buffers[i];
        if (buffer_is_output(buffer) && (mode_is_resident(mode) || buffer->declared.resident) &&
            !(trial_succeeds(trial, transfer_fetch(&transfer, i)) &&
              trial_succeeds(trial, trial->device->synchronise())))
            return false;
    }
    return true;
}

bool verify_gather(Trial *trial, void *const *buffers, void *const *on_host)
{
    const Shape *shape = &trial->bench->shape;
    uint64_t reordered = 0;
    if (!trial_expect(trial, STATUS_WRONG,
                      guest_gather(trial->variant, &trial->call, buffers, &reordered)))
        return false;
    for (uint32_t i = 0; on_host && i < shape->count; i++)
        if (reordered >> i & 1 && !fetch(trial, on_host[i], buffers[i], shape->buffers[i].bytes))
            return false;
    return true;
}

static const char *judge_outputs(Trial *trial, Mode mode, uint32_t set, uint32_t wanted_set)
{
    return judge_call(trial, bench_pointers(trial->bench, host_place(mode), set), set, wanted_set);
}

bool verify_outputs(Trial *trial, Mode mode, Check check)
{
    uint32_t set = verify_set(trial, check);
    return trial_expect(trial, STATUS_WRONG, judge_outputs(trial, mode, set, set));
}

bool verify_outputs_as_first_set(Trial *trial, Mode mode, Check check)
{
    return trial_expect(trial, STATUS_WRONG,
                        judge_outputs(trial, mode, verify_set(trial, check), 0));
}

bool verify_bounds(Trial *trial, Mode mode, Check check)
{
    if (!trial_is_on_gpu(trial))
        trial_use_team_for(trial, trial->bench->shape.block_bytes);
    return stayed_in_bounds(trial, mode, verify_set(trial, check)) &&
           left_inputs_alone(trial, mode);
}

// Fetching and comparing large outputs takes far longer than a kernel. A plug-in's own check may
// look at more than the outputs, so it is always called.
static bool may_know_outputs(const Trial *trial, Mode mode)
{
    const Bench *bench = trial->bench;
    return mode_is_resident(mode) && !bench->module->workload.check &&
           shape_work_bytes(&bench->shape) >= DIGEST_FROM_BYTES;
}

// Of all that decides the verdict. The bytes that round a buffer up to words are its guard's.
static bool digest_outputs(Trial *trial, uint32_t set, uint64_t *digest)
{
    const Bench *bench = trial->bench;
    memcpy(digest, &trial->call.tolerance, sizeof *digest);
    *digest = digest_term(*digest, set);
    for (size_t i = 0; i < G_N_ELEMENTS(trial->returned.words); i++)
        *digest = digest_term(*digest ^ trial->returned.words[i], i);
    for (uint32_t i = 0; i < bench->shape.count; i++) {
        const Buffer *buffer = &bench->shape.buffers[i];
        uint64_t sum = 0;
        if (buffer_is_output(buffer) &&
            !trial_succeeds(trial,
                            trial->device->checksum(bench_pointers(bench, PLACE_DEVICE, set)[i],
                                                    (buffer->bytes + 7) / 8, SUM_STRONG, &sum)))
            return false;
        *digest = digest_term(*digest ^ sum, i);
    }
    return true;
}

bool verify_result(Trial *trial, Mode mode, Check check)
{
    Bench *bench = trial->bench;
    const Shape *shape = &bench->shape;
    uint32_t set = verify_set(trial, check);
    bool has_digest = may_know_outputs(trial, mode);
    uint64_t digest = 0;
    if (!verify_gather(trial, bench_pointers(bench, mode_table[mode].work, set),
                       mode_transfers(mode) ? bench_pointers(bench, host_place(mode), set) : NULL))
        return false;
    if (has_digest && !digest_outputs(trial, set, &digest))
        return false;
    if (has_digest && g_hash_table_contains(bench->right_outputs, &digest))
        return true;
    double began_s = trial->device->now_s();
    // The GPU sees to its own inputs, but a workload's check may read the host's.
    trial_use_team_for(trial, bench->module->workload.check ? shape->block_bytes
                                                            : shape_work_bytes(shape));
    if (!fetch_resident_outputs(trial, mode, set) || !verify_outputs(trial, mode, check))
        return false;
    if (has_digest && !trial->passes_loosely) {
        g_hash_table_add(bench->right_outputs, g_memdup2(&digest, sizeof digest));
        bench->comparing_s = trial->device->now_s() - began_s;
    }
    return true;
}

bool verify_call(Trial *trial, Mode mode, Check check)
{
    return verify_bounds(trial, mode, check) && verify_result(trial, mode, check);
}
