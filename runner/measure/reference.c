#include "measure/reference.h"

#include <string.h>

#include "base/text.h"
#include "measure/pages.h"

// Unlike the variants' poisons, so that an element that neither side writes is a mismatch.
enum { REFERENCE_POISON = 0xFE };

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

static const char *call_first_variant(Trial *trial, gx_call call)
{
    Module *module = trial->bench->module;
    const BoundCall *bound = &module->binding.reference;
    const char *problem = NULL;
    const gx_variant *variant = module_own_variant(module, bound->module, &problem);
    if (!variant)
        return problem;
    memcpy(call.block, bound->block, sizeof call.block);
    memcpy(call.grid, bound->grid, sizeof call.grid);
    call.args = bound->args;
    call.shared_bytes = bound->shared_bytes;
    return variant->device == GX_GPU ? call_on_gpu(trial->bench, variant, call)
                                     : call_variant(variant, &call, NULL);
}

static const char *compute(Trial *trial, uint32_t set)
{
    Bench *bench = trial->bench;
    const Shape *shape = &bench->shape;
    void **pointers = bench->wanted[set].pointers;
    bench_point_at_source(bench, set, pointers);
    if (!module_has_reference(bench->module))
        return NULL;
    char *memory = bench->wanted[set].memory = pages_map(shape_work_bytes(shape));
    if (!memory)
        return "there is no memory for its outputs";
    for (uint32_t i = 0; i < shape->count; i++) {
        const Buffer *buffer = &shape->buffers[i];
        if (!buffer->work.copies)
            continue;
        char *copy = memory + (buffer->work.offset - shape->source_bytes);
        if (buffer_is_input(buffer))
            team_copy(copy, pointers[i], buffer->bytes);
        else
            team_fill(copy, REFERENCE_POISON, buffer->bytes);
        pointers[i] = copy;
    }
    gx_call call = bench_wanted_call(bench, set);
    return bench->module->binding.is_declared ? call_first_variant(trial, call)
                                              : bench->module->workload.reference(&call);
}

bool reference_provide(Trial *trial, Team *team)
{
    Bench *bench = trial->bench;
    const Binding *binding = &bench->module->binding;
    const char *name = binding->is_declared
                           ? text_format("the reference, %s,", binding->reference.name)
                           : "the reference";
    const char *problem = NULL;
    if (bench->has_reference)
        return true;
    heartbeat_send(trial->heartbeat, PHASE_REFERENCE);
    const gx_variant *own =
        binding->is_declared
            ? module_own_variant(bench->module, binding->reference.module, &problem)
            : NULL;
    bool is_serial = own && (own->flags & (GX_THREADS | GX_OWN_THREADS)) != GX_THREADS;
    team_use(team, is_serial ? 1 : trial->task->cores, !is_serial);
    for (uint32_t set = 0; !problem && set < MIN(bench->shape.sets, MAX_CHECKED_SETS); set++)
        problem = compute(trial, set);
    heartbeat_send(trial->heartbeat, PHASE_DATA);
    if (problem)
        return trial_succeeds(trial, text_format("%s failed: %s", name, problem));
    bench->has_reference = true;
    if (!own)
        return true;
    team_use(team, trial->task->cores, true);
    bool kept_inputs = team_checksum(bench->blocks[PLACE_HOST].memory,
                                     bench->shape.source_bytes / 8) == bench->source_checksum;
    return trial_expect(trial, STATUS_WRONG,
                        kept_inputs ? NULL
                                    : text_format("%s wrote to an input, or beside one", name));
}
