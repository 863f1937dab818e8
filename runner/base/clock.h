// The host's clocks, for budgets, progress and CPU time. Calls are timed by the device interface's.
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <glib.h>
#include <math.h>
#include <time.h>

static inline double clock_now_s(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static inline double clock_read_s(clockid_t clock) // NaN if there is no such clock
{
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? (double)now.tv_sec + 1e-9 * (double)now.tv_nsec : NAN;
}

#endif
