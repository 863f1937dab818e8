// One launch of the graph that holds a call for each slot, and the wait for it.
#include "measure/trial.h"

const char *call_as_graph(Trial *trial, G_GNUC_UNUSED Mode mode, G_GNUC_UNUSED uint32_t calls)
{
    const char *problem = trial->device->replay();
    return problem ? problem : trial->device->synchronise();
}
