// A buffer of every role, on the scripted device: y += x in place with x resident, and the first
// quarter of the result kept. A call that finds y already changed says so.
#include <math.h>

#include "gpuexp.h"
#include "scripted/scripted.h"

enum { X, Y, KEPT, COUNT, SPARE, BUFFERS };

typedef struct {
    void *buf[BUFFERS];
    uint64_t size;
    double error;
    uint64_t extra;
} Job;

static bool saw_used_input;

static const char *shape(gx_point *point)
{
    point->add_buffer(point, "x", GX_F32, GX_IN, point->size)->resident = 1;
    point->add_buffer(point, "y", GX_F32, GX_INOUT, point->size);
    point->add_buffer(point, "kept", GX_F64, GX_OUT, point->size)->length_from = "count";
    point->add_buffer(point, "count", GX_U64, GX_OUT, 1);
    point->add_buffer(point, "spare", GX_U8, GX_SCRATCH, 1 << 20);
    return NULL;
}

static void fill(const gx_call *call)
{
    for (uint64_t i = 0; i < call->point->size; i++) {
        ((float *)call->buf[X])[i] = 2;
        ((float *)call->buf[Y])[i] = (float)((call->seed + i) % 100) / 100;
    }
}

static void work(void *arguments)
{
    const Job *job = arguments;
    float *y = job->buf[Y];
    for (uint64_t i = 0; i < job->size; i++) {
        saw_used_input |= y[i] > 1;
        y[i] += ((const float *)job->buf[X])[i];
        if (i < job->size / 4)
            ((double *)job->buf[KEPT])[i] = y[i];
        y[i] *= (float)(1 + job->error);
    }
    *(uint64_t *)job->buf[COUNT] = job->size / 4 + job->extra;
}

static const char *run_with(gx_call *call, double error, uint64_t extra)
{
    Job job = {.size = call->point->size, .error = error, .extra = extra};
    for (size_t i = 0; i < BUFFERS; i++)
        job.buf[i] = call->stream ? scripted_memory(call->buf[i]) : call->buf[i];
    if (call->stream) {
        scripted_launch(GIVEN_STREAM, 10e-6, work, &job, sizeof job);
    } else {
        scripted_spend(1e-9 * (double)job.size);
        work(&job);
    }
    return saw_used_input ? "y was not restored" : NULL;
}

static const char *exact(gx_call *call)
{
    return run_with(call, 0, 0);
}

static const char *rounds(gx_call *call)
{
    return run_with(call, 1e-6, 0);
}

static const char *rough(gx_call *call)
{
    return run_with(call, 1e-3, 0);
}

static const char *not_a_number(gx_call *call)
{
    return run_with(call, NAN, 0);
}

static const char *miscounts(gx_call *call)
{
    return run_with(call, 0, UINT64_C(1) << 40);
}

static const gx_variant variants[] = {
    {.name = "exact", .run = exact},
    {.name = "rounds", .run = rounds},
    {.name = "rough", .flags = GX_ONLY_WHEN_NAMED, .run = rough},
    {.name = "rough_by_design", .run = rough, .tolerance = 1e-2},
    {.name = "not_a_number", .flags = GX_ONLY_WHEN_NAMED, .run = not_a_number},
    {.name = "exact", .device = GX_GPU, .run = exact},
    {.name = "miscounts", .device = GX_GPU, .flags = GX_ONLY_WHEN_NAMED, .run = miscounts},
    {0},
};
static const gx_workload workload = {.shape = shape, .fill = fill, .reference = exact};

GX_MODULE("roles", &workload, variants, NULL);
