// CPU variants that follow Amdahl's law on the scripted clock, and go wrong on chosen thread
// counts.
#include <glib.h>
#include <math.h>

#include "gpuexp.h"
#include "scripted/scripted.h"
#include "workloads/processes.h"

#define ITEM_S 1e-9
#define SERIAL_S 100e-6

enum { PARAM_NOISE, PARAM_FAILS_ON, PARAM_DECLINES };

static const char *shape(gx_point *point)
{
    point->add_buffer(point, "answer", GX_U8, GX_OUT, 1);
    return NULL;
}

static const char *reference(gx_call *call)
{
    *(uint8_t *)call->buf[0] = 42;
    return NULL;
}

static const char *accepts(gx_call *call)
{
    return call->threads == call->point->param[PARAM_DECLINES].i ? "not on that many" : NULL;
}

static const char *run_at(gx_call *call, double item_s)
{
    const gx_value *param = call->point->param;
    double size = (double)call->point->size;
    double noise = param[PARAM_NOISE].f * sin(size + process_number(false) * (call->threads + 1.0));
    scripted_spend((SERIAL_S + item_s * size / call->threads) * exp(noise));
    return call->threads == param[PARAM_FAILS_ON].i ? "it failed" : reference(call);
}

static const char *run_fast(gx_call *call)
{
    return run_at(call, ITEM_S);
}

static const char *run_slow(gx_call *call)
{
    return run_at(call, 3 * ITEM_S);
}

static const gx_variant variants[] = {
    {"serial", "", GX_CPU, 0, NULL, NULL, run_fast, NULL},
    {"fast", "", GX_CPU, GX_THREADS, accepts, NULL, run_fast, NULL},
    {"slow", "", GX_CPU, GX_THREADS, NULL, NULL, run_slow, NULL},
    {0},
};

static const gx_param params[] = {
    {"noise", "the most by which a log time strays", "0", GX_REAL, 0, 1, NULL},
    {"fails_on", "a thread count", "0", GX_INT, 0, 4096, NULL},
    {"declines", "a thread count that `fast` does not take", "0", GX_INT, 0, 4096, NULL},
    {0},
};

static const gx_workload workload = {"", params, shape, NULL, reference, NULL};

GX_MODULE("amdahl", &workload, variants, NULL);
