#include "measure/transfer.h"

uint64_t buffer_length(const Buffer *buffer, void *const *host_pointers)
{
    return buffer->length_buffer < 0 ? buffer->declared.count
                                     : *(const uint64_t *)host_pointers[buffer->length_buffer];
}

static bool moves(const Transfer *transfer, const Buffer *buffer)
{
    return transfer->moves_resident || !buffer->declared.resident;
}

const char *transfer_upload(Transfer *transfer)
{
    const char *problem = NULL;
    for (uint32_t i = 0; i < transfer->shape->count && !problem; i++) {
        const Buffer *buffer = &transfer->shape->buffers[i];
        if (!buffer_is_input(buffer) || !moves(transfer, buffer))
            continue;
        transfer->upload_bytes += buffer->bytes;
        problem = transfer->device->copy(transfer->on_device[i], transfer->host[i], buffer->bytes,
                                         COPY_UPLOAD);
    }
    return problem;
}

// Outputs of varying length go second, once their lengths have arrived.
const char *transfer_download(Transfer *transfer)
{
    const char *problem = NULL;
    bool more = true;
    for (int pass = 0; pass < 2 && more && !problem; pass++) {
        more = false;
        for (uint32_t i = 0; i < transfer->shape->count && !problem; i++) {
            const Buffer *buffer = &transfer->shape->buffers[i];
            if (!buffer_is_output(buffer) || !moves(transfer, buffer))
                continue;
            more |= buffer->length_buffer >= 0;
            if ((buffer->length_buffer >= 0) != (pass == 1))
                continue;
            uint64_t bytes = MIN(buffer_length(buffer, transfer->host), buffer->declared.count) *
                             gx_type_bytes(buffer->declared.type);
            transfer->download_bytes += bytes;
            problem = transfer->device->copy(transfer->host[i], transfer->on_device[i], bytes,
                                             COPY_DOWNLOAD);
        }
        problem = problem ? problem : transfer->device->synchronise();
    }
    return problem;
}
