#ifndef TESTS_WORKLOADS_STATE_H
#define TESTS_WORKLOADS_STATE_H

#include <glib.h>

// A copy for `call->state`. A failed case gets no teardown and ends its process, so the latest
// stays within reach of LeakSanitizer. Any other that is not freed is a leak.
static inline void *state_new(const void *initial, size_t bytes)
{
    static void *volatile latest;
    latest = g_memdup2(initial, bytes);
    return latest;
}

#endif
