// The CPU's calls, one after another.
#include "measure/trial.h"

const char *call_on_host(Trial *trial, Mode mode, uint32_t calls)
{
    const char *problem = NULL;
    for (uint32_t call = 0; call < calls && !problem; call++)
        problem = trial_run_next(trial, mode_table[mode].work);
    return problem;
}
