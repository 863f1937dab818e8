#include "measure/sharing.h"

#include <glib.h>

#define LOOK_EVERY_S 10.0
#define IDLE_SHARE 0.1

enum { LEAST_CONTEXT_BYTES = 64 << 20 };
enum { POLLS = 24, POLL_US = 50000 }; // the driver's figure lags by up to a second

static bool stays_busy(const Device *device)
{
    for (int poll = 0; poll < POLLS; poll++) {
        if (device->utilisation() < IDLE_SHARE)
            return false;
        g_usleep(POLL_US);
    }
    return true;
}

bool gpu_may_be_shared(GpuDisturbance now, uint32_t siblings)
{
    return now.other_processes > siblings || now.unlisted_bytes >= LEAST_CONTEXT_BYTES;
}

// Memory alone may be a display's, and a busy GPU alone may be the trace of this run's own work.
bool gpu_is_shared(const Device *device, GpuDisturbance now, uint32_t siblings, HiddenUsers *hidden)
{
    if (now.other_processes > siblings)
        return true;
    if (now.unlisted_bytes < LEAST_CONTEXT_BYTES)
        return false;
    if (!hidden->has_looked || device->now_s() - hidden->looked_at_s > LOOK_EVERY_S) {
        bool is_busy = stays_busy(device);
        *hidden = (HiddenUsers){true, is_busy, device->now_s()};
    }
    return hidden->is_busy;
}
