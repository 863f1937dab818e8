// An upload, a launch and a download.
#include "measure/trial.h"

const char *call_with_transfers(Trial *trial, Mode mode, G_GNUC_UNUSED uint32_t calls)
{
    Transfer transfer = trial_next_transfer(trial, mode_table[mode].home);
    const char *problem = transfer_upload(&transfer);
    if (!problem && trial->leaves_its_stream)
        problem = trial->device->synchronise();
    problem = problem ? problem : trial_run_next(trial, mode_table[mode].work);
    if (!problem && trial->leaves_its_stream)
        problem = trial->device->synchronise();
    return problem ? problem : transfer_download(&transfer);
}
