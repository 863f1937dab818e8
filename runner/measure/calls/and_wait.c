// A launch on data that is in place, and the wait for it.
#include "measure/trial.h"

const char *call_and_wait(Trial *trial, Mode mode, G_GNUC_UNUSED uint32_t calls)
{
    const char *problem = trial_run_next(trial, mode_table[mode].work);
    return problem ? problem : trial->device->synchronise();
}
