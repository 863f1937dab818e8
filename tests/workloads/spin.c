// A kernel of known length, for testing the clocks on a real GPU: it spins for `size` nanoseconds,
// then adds one to its input.
#include "gpuexp.h"

static const char *shape(gx_point *point)
{
    point->add_buffer(point, "in", GX_U64, GX_IN, 1);
    point->add_buffer(point, "out", GX_U64, GX_OUT, 1);
    return NULL;
}

static void fill(const gx_call *call)
{
    *(uint64_t *)call->buf[0] = call->seed;
}

static const char *reference(gx_call *call)
{
    *(uint64_t *)call->buf[1] = *(const uint64_t *)call->buf[0] + 1;
    return NULL;
}

static const char *const streams[] = {"given", "default",      "per-thread",
                                      "own",   "non-blocking", NULL};
static const gx_param params[] = {{"stream", "", "given", GX_CHOICE, 0, 0, streams}, {0}};
static const gx_workload workload = {"", params, shape, fill, reference, NULL};

GX_MODULE("spin", &workload, NULL, NULL);
