#include "measure/reference.h"

#include <omp.h>
#include <string.h>

#include "base/text.h"
#include "measure/blame.h"
#include "measure/float_mode.h"
#include "measure/pages.h"
#include "measure/pools.h"
#include "workload/shelf.h"

static const char *call_variant(const gx_variant *variant, gx_call *call, const Device *gpu)
{
    const char *problem = variant->accepts ? variant->accepts(call) : NULL;
    problem = problem || !variant->setup ? problem : variant->setup(call);
    if (!problem && gpu)
        problem = gpu->synchronise();
    problem = problem ? problem : variant->run(call);
    if (!problem && gpu)
        problem = gpu->synchronise();
    if (!problem && variant->teardown)
        variant->teardown(call);
    return problem;
}

// Inputs come back too, so that a change to one is seen as it is on the CPU.
static const char *call_on_gpu(const Bench *bench, const gx_variant *variant, gx_call call)
{
    const Device *gpu = bench->device;
    void *const *host = call.buf;
    void *on_device[MAX_BUFFERS] = {0};
    const char *problem = NULL;
    for (uint32_t i = 0; i < bench->shape.count && !problem; i++) {
        uint64_t bytes = bench->shape.buffers[i].bytes;
        problem = gpu->allocate(&on_device[i], bytes + GUARD_BYTES);
        problem = problem ? problem : gpu->copy(on_device[i], host[i], bytes, COPY_UPLOAD);
    }
    call.buf = on_device;
    call.stream = gpu->stream();
    problem = problem ? problem : call_variant(variant, &call, gpu);
    for (uint32_t i = 0; i < bench->shape.count && !problem; i++)
        problem = gpu->copy(host[i], on_device[i], bench->shape.buffers[i].bytes, COPY_DOWNLOAD);
    problem = problem ? problem : gpu->synchronise();
    for (uint32_t i = 0; i < bench->shape.count && on_device[i]; i++)
        gpu->release(on_device[i]);
    return problem;
}

// It may have a pool of threads, so it is not bound, and no team waits for it.
static const char *call_first_variant(Trial *trial, gx_call call)
{
    Module *module = trial->bench->module;
    const BoundCall *bound = &module->binding.reference;
    const char *problem = NULL;
    team_release(trial->team);
    if (trial->task->makes_reference)
        pools_size_by_environment(trial->task->cores);
    const gx_variant *variant = module_own_variant(module, bound->module, &problem);
    if (!variant)
        return problem;
    memcpy(call.block, bound->block, sizeof call.block);
    memcpy(call.grid, bound->grid, sizeof call.grid);
    call.args = bound->args;
    call.shared_bytes = bound->shared_bytes;
    if ((variant->flags & (GX_THREADS | GX_OWN_THREADS)) == GX_THREADS)
        omp_set_num_threads((int)trial->task->cores);
    problem = variant->device == GX_GPU ? call_on_gpu(trial->bench, variant, call)
                                        : call_variant(variant, &call, NULL);
    team_release(trial->team);
    return problem;
}

static const char *call_workloads_own(Trial *trial, gx_call call)
{
    team_use(trial->team, trial->task->cores, true);
    float_mode_suspend();
    const char *problem = trial->bench->module->workload.reference(&call);
    float_mode_resume();
    return problem;
}

// `memory` is a work part, or NULL for a workload that has only a check.
static void point_into(Bench *bench, uint32_t set, char *memory)
{
    const Shape *shape = &bench->shape;
    bench->wanted[set].memory = memory;
    bench->wanted[set].is_provided = true;
    bench_point_at_source(bench, set, bench->wanted[set].pointers);
    for (uint32_t i = 0; memory && i < shape->count; i++)
        if (shape->buffers[i].work.copies)
            bench->wanted[set].pointers[i] =
                memory + (shape->buffers[i].work.offset - shape->source_bytes);
}

static bool compute(Trial *trial, uint32_t set, char *memory)
{
    Bench *bench = trial->bench;
    const Shape *shape = &bench->shape;
    const Binding *binding = &bench->module->binding;
    const char *name = binding->is_declared
                           ? text_format("the reference, %s,", binding->reference.name)
                           : "the reference";
    if (!memory)
        return trial_succeeds(trial, text_format("%s has no memory for its outputs", name));
    void *sources[MAX_BUFFERS];
    bench_point_at_source(bench, set, sources);
    point_into(bench, set, memory);
    heartbeat_send(trial->heartbeat, PHASE_REFERENCE);
    trial_use_team_for(trial, shape_work_bytes(shape));
    for (uint32_t i = 0; i < shape->count; i++) {
        const Buffer *buffer = &shape->buffers[i];
        if (buffer->work.copies && buffer_is_input(buffer))
            team_copy(bench->wanted[set].pointers[i], sources[i], buffer->bytes);
        else if (buffer->work.copies)
            team_fill(bench->wanted[set].pointers[i], REFERENCE_POISON, buffer->bytes);
    }
    const char *problem = (binding->is_declared ? call_first_variant : call_workloads_own)(
        trial, bench_wanted_call(bench, set));
    heartbeat_send(trial->heartbeat, PHASE_DATA);
    if (problem || !binding->is_declared)
        return trial_succeeds(trial, problem ? text_format("%s failed: %s", name, problem) : NULL);
    trial_use_team_for(trial, shape->source_bytes);
    bool kept_inputs = team_checksum(bench->blocks[PLACE_HOST].memory, shape->source_bytes / 8) ==
                       bench->source_checksum;
    return trial_expect(trial, STATUS_WRONG,
                        kept_inputs ? NULL
                                    : text_format("%s wrote to an input, or beside one", name));
}

static uint32_t checked_sets(const Shape *shape)
{
    return MIN(shape->sets, MAX_CHECKED_SETS);
}

// The first generation has a place for each checked set, and the others for the first set only.
static uint64_t place_on_shelf(const Trial *trial, uint32_t set)
{
    const Bench *bench = trial->bench;
    return trial->task->shelved.at[set == 0 ? bench->generation : 0] +
           set * shelf_room_for(shape_work_bytes(&bench->shape));
}

static bool provide(Trial *trial, uint32_t set)
{
    Bench *bench = trial->bench;
    uint64_t bytes = shape_work_bytes(&bench->shape);
    if (!module_has_reference(bench->module)) {
        point_into(bench, set, NULL);
        return true;
    }
    if (trial->task->shelved.generations == 0)
        return compute(trial, set, pages_map(bytes));
    point_into(bench, set, shelf_map(place_on_shelf(trial, set), bytes));
    return trial_succeeds(
        trial, bench->wanted[set].memory ? NULL : "the reference's outputs cannot be read");
}

bool reference_provide(Trial *trial)
{
    for (uint32_t set = 0; set < checked_sets(&trial->bench->shape); set++)
        if (!trial->bench->wanted[set].is_provided && !provide(trial, set))
            return false;
    return true;
}

bool reference_shelve(Trial *trial, uint64_t *bytes)
{
    Bench *bench = trial->bench;
    uint64_t generation = trial->task->shelved.generations - 1;
    uint64_t each = shape_work_bytes(&bench->shape);
    uint32_t sets = generation == 0 ? checked_sets(&bench->shape) : 1;
    *bytes = sets * shelf_room_for(each);
    for (uint32_t set = 0; set < sets; set++)
        if (!compute(trial, set, shelf_extend_and_map(place_on_shelf(trial, set), each)))
            return false;
    return true;
}
