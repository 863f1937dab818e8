#include "measure/first_call.h"

#include <string.h>

#include "base/text.h"
#include "measure/reference.h"
#include "measure/verify.h"

typedef struct {
    Trial *trial;
    double began_s;
} Stopwatch;

static Stopwatch start_watch(Trial *trial)
{
    pulse_beat(trial->pulse, PHASE_SETUP);
    return (Stopwatch){trial, trial->device->now_s()};
}

// Ends a step whose outcome is `problem`, and starts the next.
static bool lap(Stopwatch *watch, double *lap_s, Status status, const char *problem)
{
    double now_s = watch->trial->device->now_s();
    *lap_s = fmax(*lap_s, 0) + now_s - watch->began_s;
    watch->began_s = now_s;
    return trial_expect(watch->trial, status, problem);
}

static const char *choose_launch(Trial *trial)
{
    return shape_call(&trial->bench->shape, trial->variant, &trial->task->item, &trial->call);
}

static const char *load_gpu_code(Measurer *measurer, Trial *trial)
{
    const char *problem = backend_load(measurer->backend);
    if (!problem && !measurer->module->binding.call.module)
        problem = module_load_gpu_part(measurer->module, measurer->backend->module_suffix);
    return problem ? problem : trial_find_variant(trial, measurer->module);
}

// One allocation for each buffer, as a program would make; the last is the scratch.
static const char *allocate_each(Trial *trial, void **memory)
{
    const Shape *shape = &trial->bench->shape;
    const char *problem = NULL;
    for (uint32_t i = 0; i <= shape->count && !problem; i++) {
        uint64_t bytes = i < shape->count ? shape->buffers[i].bytes : trial->call.scratch_bytes;
        problem = bytes > 0 ? trial->device->allocate(&memory[i], bytes) : NULL;
    }
    trial->call.buf = memory;
    trial->call.scratch = memory[shape->count];
    return problem ? text_format("cannot allocate on the GPU: %s", problem) : NULL;
}

static const char *and_wait(const Trial *trial, const char *problem)
{
    return problem ? problem : trial->device->synchronise();
}

static bool time_on_gpu(Measurer *measurer, Trial *trial, void **memory, Laps *laps)
{
    Transfer transfer = {&trial->bench->shape, trial->device,
                         bench_pointers(trial->bench, PLACE_HOST, 0), memory, true};
    Stopwatch watch = start_watch(trial);
    if (!lap(&watch, &laps->load_s, STATUS_CRASHED, load_gpu_code(measurer, trial)) ||
        !lap(&watch, &laps->context_s, STATUS_CRASHED,
             trial->device->connect(measurer->backend->ordinal)) ||
        !lap(&watch, &laps->handles_s, STATUS_SKIPPED, choose_launch(trial)) ||
        !lap(&watch, &laps->allocation_s, STATUS_SKIPPED, allocate_each(trial, memory)) ||
        !lap(&watch, &laps->handles_s, STATUS_CRASHED, trial_call_setup(trial)))
        return false;
    pulse_beat(trial->pulse, PHASE_CALL);
    bool called =
        lap(&watch, &laps->upload_s, STATUS_CRASHED, and_wait(trial, transfer_upload(&transfer))) &&
        lap(&watch, &laps->call_s, STATUS_CRASHED,
            and_wait(trial, trial->variant->run(&trial->call))) &&
        lap(&watch, &laps->download_s, STATUS_CRASHED, transfer_download(&transfer));
    pulse_beat(trial->pulse, PHASE_DATA);
    laps->upload_bytes = (double)transfer.upload_bytes;
    laps->download_bytes = (double)transfer.download_bytes;
    return called;
}

bool first_call_on_gpu(Measurer *measurer, Trial *trial, Laps *laps)
{
    void *memory[MAX_BUFFERS + 1] = {0};
    if (!verify_poison(trial, MODE_CPU, CHECK_FIRST) || !trial_get_ready(trial, MODE_CPU, 1))
        return false;
    team_release(&measurer->team);
    bool right = time_on_gpu(measurer, trial, memory, laps);
    if (right)
        trial_end(trial);
    trial->call.buf = NULL;
    if (!right)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(memory); i++)
        if (memory[i])
            trial->device->release(memory[i]);
    backend_open_gpu(measurer->backend);
    return trial_succeeds(trial, measurer->backend->no_gpu_reason) &&
           reference_provide(trial, &measurer->team) &&
           verify_outputs(trial, MODE_CPU, CHECK_FIRST);
}

// Its pages are left for the call to touch, as a program's would be.
static const char *map_scratch(Trial *trial)
{
    uint64_t bytes = trial->call.scratch_bytes;
    trial->call.buf = bench_pointers(trial->bench, PLACE_HOST, 0);
    if (bytes == 0)
        return NULL;
    trial->scratch_block = pages_map(bytes + UINT64_C(2) * GUARD_BYTES);
    if (!trial->scratch_block)
        return "cannot allocate its scratch";
    trial->call.scratch = trial->scratch_block + GUARD_BYTES;
    memset(trial->scratch_block, GUARD_BYTE, GUARD_BYTES);
    memset(trial->scratch_block + GUARD_BYTES + bytes, GUARD_BYTE, GUARD_BYTES);
    return NULL;
}

bool first_call_on_cpu(Measurer *measurer, Trial *trial, Laps *laps)
{
    if (!verify_poison(trial, MODE_CPU, CHECK_FIRST))
        return false;
    team_release(&measurer->team);
    laps->load_s = measurer->module->binding.call.module ? 0 : measurer->host_load_s;
    Stopwatch watch = start_watch(trial);
    if (!lap(&watch, &laps->load_s, STATUS_CRASHED, trial_find_variant(trial, measurer->module)))
        return false;
    trial_use_team(trial, &measurer->team);
    bool called = lap(&watch, &laps->context_s, STATUS_OK, NULL) &&
                  lap(&watch, &laps->handles_s, STATUS_SKIPPED, choose_launch(trial)) &&
                  lap(&watch, &laps->allocation_s, STATUS_SKIPPED, map_scratch(trial)) &&
                  lap(&watch, &laps->handles_s, STATUS_CRASHED, trial_call_setup(trial)) &&
                  trial_time(trial, MODE_CPU, 1, &laps->call_s);
    if (!called || !verify_bounds(trial, MODE_CPU, CHECK_FIRST))
        return false;
    trial_end(trial);
    return reference_provide(trial, &measurer->team) &&
           verify_outputs(trial, MODE_CPU, CHECK_FIRST);
}

double first_call_total_s(const Laps *laps)
{
    return laps->load_s + laps->context_s + laps->allocation_s + laps->handles_s + laps->call_s +
           fmax(laps->upload_s, 0) + fmax(laps->download_s, 0);
}
