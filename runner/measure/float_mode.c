#include "measure/float_mode.h"

#include <stdbool.h>

static _Thread_local femode_t suspended;
static _Thread_local bool is_suspended; // not in a thread that has started since

femode_t float_mode_take(void)
{
    femode_t mode;
    fegetmode(&mode);
    fesetmode(FE_DFL_MODE); // NOLINT(performance-no-int-to-ptr): the C library's own constant
    return mode;
}

void float_mode_give(femode_t mode)
{
#pragma omp parallel
    fesetmode(&mode);
}

void float_mode_suspend(void)
{
#pragma omp parallel
    {
        suspended = float_mode_take();
        is_suspended = true;
    }
}

void float_mode_resume(void)
{
#pragma omp parallel
    if (is_suspended) {
        fesetmode(&suspended);
        is_suspended = false;
    }
}
