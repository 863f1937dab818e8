// Moving a call's inputs to the GPU and its outputs back. Functions give NULL for success.
#ifndef MEASURE_TRANSFER_H
#define MEASURE_TRANSFER_H

#include "device/device.h"
#include "workload/shape.h"

typedef struct {
    const Shape *shape;
    const Device *device;
    void *const *host, *const *on_device;
    bool moves_resident;  // as a first call must
    const void *returned; // the result, if the variant returns it on the host
    const gx_variant
        *variant; // if it is a guest, the outputs that it returns are fetched from there
    uint64_t upload_bytes, download_bytes;
} Transfer;

const char *transfer_upload(Transfer *transfer);   // only queues its work
const char *transfer_download(Transfer *transfer); // ends with a wait for the whole GPU

// Of the elements in use; more than it holds if the variant is wrong.
uint64_t buffer_length(const Shape *shape, uint32_t index, void *const *host_pointers);

// Brings one output back whole, and only queues that.
const char *transfer_fetch(Transfer *transfer, uint32_t index);

#endif
