// A call on pinned host memory, and the wait for it.
#include "measure/burst.h"
#include "measure/guest/guest.h"

// What a Python function returns is on the GPU, and must still be brought to the host.
const char *call_on_mapped(Trial *trial, G_GNUC_UNUSED Mode mode, G_GNUC_UNUSED uint32_t calls)
{
    const char *problem = burst_start_call(trial, 0);
    problem = problem ? problem : burst_wait(trial);
    if (problem || !guest_is(trial->variant))
        return problem;
    Transfer transfer = trial_slot_transfer(trial, 0);
    guest_show_slot(trial->variant, 0);
    problem = transfer_queue_download(&transfer, guest_locate(trial->variant), OUTPUTS_RETURNED);
    return problem || !transfer.download_bytes ? problem : trial->device->synchronise();
}
