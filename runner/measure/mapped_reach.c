// On some hosts the GPU reaches the memory that gpuexp pins more slowly than the driver's own. A
// `mapped` time would then not be a program's, so the same kernel passes over both.
#include "measure/job_steps.h"

#include <math.h>

#include "base/statistics.h"
#include "base/text.h"

#define AGREES 1.1 // derived: a time may be this far from a bare loop's

// Guesses. Below the least a pass is mostly its launch. A stall seldom lasts for the most pairs.
enum { LEAST_BYTES = 256 << 10, MOST_BYTES = 16 << 20, LEAST_PAIRS = 3, MOST_PAIRS = 30 };

typedef struct {
    void *memory;
    double least_s;
} Passes;

static const char *pass(const Device *device, Passes *passes, uint64_t bytes, bool writes)
{
    double began_s = device->now_s();
    const char *problem = device->stream_through(passes->memory, bytes / 8, writes);
    problem = problem ? problem : device->synchronise();
    passes->least_s = fmin(passes->least_s, device->now_s() - began_s);
    return problem;
}

// Adds what a pass over the buffer takes beyond one over the driver's memory, if that is clear.
static const char *compare(const Device *device, const Buffer *buffer, void *mapped, double *lost_s)
{
    uint64_t bytes = MIN(buffer->bytes, MOST_BYTES);
    Passes ours = {mapped, INFINITY};
    Passes drivers = {NULL, INFINITY};
    const char *problem = device->allocate_pinned(&drivers.memory, bytes);
    if (problem)
        return problem;
    bool is_slower = true;
    for (int pair = 0; pair < (is_slower ? MOST_PAIRS : LEAST_PAIRS) && !problem; pair++) {
        problem = pass(device, &ours, bytes, buffer_is_output(buffer));
        problem = problem ? problem : pass(device, &drivers, bytes, buffer_is_output(buffer));
        is_slower = ours.least_s > AGREES * drivers.least_s;
    }
    device->release_pinned(drivers.memory);
    if (is_slower)
        *lost_s += (ours.least_s - drivers.least_s) * (double)buffer->bytes / (double)bytes;
    return problem;
}

bool mapped_reach_check(Measurement *m)
{
    Harness *harness = &m->harness;
    const Shape *shape = &harness->data->shape;
    const char *problem = NULL;
    double lost_s = 0;
    if (!mode_is_mapped(harness->mode))
        return true;
    for (uint32_t i = 0; i < shape->count && !problem; i++)
        if (buffer_workplace(&shape->buffers[i], harness->mode) == PLACE_PINNED &&
            shape->buffers[i].bytes >= LEAST_BYTES)
            problem = compare(harness->device, &shape->buffers[i], slots_work(harness->slots, 0)[i],
                              &lost_s);
    double call_s = median_of((const double *)m->samples_s->data, m->samples_s->len);
    if (problem)
        problem =
            text_format("its time cannot be set against the driver's pinned memory: %s", problem);
    else if (call_s > AGREES * (call_s - lost_s))
        problem = "on this host the GPU reaches gpuexp's pinned memory more slowly than that of "
                  "cudaMallocHost, so a program would be quicker than the time that was measured";
    measurement_book(m, &m->round.sampling_s);
    return harness_expect(harness, STATUS_SKIPPED, problem);
}
