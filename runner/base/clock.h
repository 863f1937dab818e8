// The parent's clock, for budgets and progress. Measuring has its own, behind the device interface.
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <glib.h>

static inline double clock_now_s(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

#endif
