// The bandwidth between the host and the GPU.
#include "measure/ceilings/ceilings.h"
#include "measure/pages.h"

enum { LINK_BYTES = 64 << 20, PASSES = 3 };

static const char *time_copies(const Device *device, char *host, void *on_device,
                               LinkCeilings *link)
{
    const char *problem = NULL;
    for (int copy = 0; copy < 2 * PASSES && !problem; copy++) {
        bool uploads = copy < PASSES;
        double *best = uploads ? &link->upload_bytes_per_s : &link->download_bytes_per_s;
        double began_s = device->now_s();
        problem = uploads ? device->copy(on_device, host, LINK_BYTES, COPY_UPLOAD)
                          : device->copy(host, on_device, LINK_BYTES, COPY_DOWNLOAD);
        problem = problem ? problem : device->synchronise();
        *best = fmax(*best, LINK_BYTES / (device->now_s() - began_s));
    }
    return problem;
}

// A machine too full for the buffers is left without these ceilings.
const char *ceilings_measure_link(const Device *device, Ceilings *ceilings)
{
    void *on_device = NULL;
    if (device->allocate(&on_device, LINK_BYTES))
        return NULL;
    char *host = pages_map(LINK_BYTES);
    const char *problem = NULL;
    if (host) {
        team_fill(host, 1, LINK_BYTES);
        problem = time_copies(device, host, on_device, &ceilings->pageable);
    }
    if (host && !problem && !device->pin(host, LINK_BYTES)) {
        problem = time_copies(device, host, on_device, &ceilings->pinned);
        device->unpin(host);
    }
    pages_unmap(host, LINK_BYTES);
    device->release(on_device);
    return problem;
}
