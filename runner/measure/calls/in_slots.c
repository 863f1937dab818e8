// A call in each slot, and one wait for them all.
#include "measure/burst.h"

const char *call_in_slots(Trial *trial, G_GNUC_UNUSED Mode mode, G_GNUC_UNUSED uint32_t calls)
{
    const char *problem = burst_start(trial);
    return problem ? problem : burst_wait(trial);
}
