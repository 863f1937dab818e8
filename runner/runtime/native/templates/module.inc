// A module round one function of the user's. The file that includes this defines what varies.
#include "gpuexp.h"

typedef struct {
    uint32_t x, y, z;
} dim3;

typedef void Function(TYPES);

extern void *gx_function, *gx_setup, *gx_teardown;

static inline dim3 extent(const uint32_t *axes)
{
    return (dim3){axes[0], axes[1], axes[2]};
}

#if IS_KERNEL
const char *gx_prepare_kernel(void *kernel, const uint32_t *block, uint64_t shared_bytes,
                              char *reason);
const char *gx_launch_kernel(void *kernel, void **arguments, const uint32_t *block,
                             const uint32_t *grid, uint64_t shared_bytes, void *stream);

static const char *accepts(gx_call *call)
{
    return gx_prepare_kernel(gx_function, call->block, call->shared_bytes, call->point->reason);
}

static const char *run(gx_call *call)
{
    return gx_launch_kernel(gx_function, (void *[]){ADDRESSES}, call->block, call->grid,
                            call->shared_bytes, call->stream);
}
#else
#define accepts NULL

static const char *run(gx_call *call)
{
    ((Function *)gx_function)(ARGUMENTS);
    return NULL;
}
#endif

// One that takes nothing ignores the arguments, in every ABI that gpuexp runs on.
#if HAS_SETUP
static const char *setup(gx_call *call)
{
    ((Function *)gx_setup)(ARGUMENTS);
    return NULL;
}
#else
#define setup NULL
#endif

#if HAS_TEARDOWN
static void teardown(gx_call *call)
{
    ((Function *)gx_teardown)(ARGUMENTS);
}
#else
#define teardown NULL
#endif

static const gx_variant variants[] = {
    {NAME, "", DEVICE, FLAGS, accepts, setup, run, teardown, TOLERANCE},
    {0},
};

GX_MODULE(NAME, NULL, variants, NULL);
