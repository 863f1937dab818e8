#include <gpuexp.h>

static const char *shape(gx_point *point)
{
    point->add_buffer(point, "x", GX_U64, GX_INOUT, 1);
    return NULL;
}

static void fill(const gx_call *call)
{
    *(uint64_t *)call->buf[0] = call->point->size;
}

static const char *add(gx_call *call)
{
    uint64_t *x = call->buf[0];
    *x += *x;
    return NULL;
}

static const char *square(gx_call *call)
{
    uint64_t *x = call->buf[0];
    *x *= *x;
    return NULL;
}

static const gx_workload workload = {.shape = shape, .fill = fill, .reference = add};
static const gx_variant variants[] = {
    {.name = "add", .run = add}, {.name = "square", .run = square}, {0}};

GX_MODULE("doubled", &workload, variants, NULL);
