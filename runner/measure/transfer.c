#include "measure/transfer.h"

#include <string.h>

#include "measure/guest/guest.h"
#include "measure/numbers.h"

uint64_t buffer_length(const Shape *shape, uint32_t index, void *const *host_pointers)
{
    const Buffer *buffer = &shape->buffers[index];
    int from = buffer->length_buffer;
    uint64_t length = buffer->declared.count;
    if (from >= 0 &&
        !g_uint64_checked_mul(
            &length, whole_at((Numbers){host_pointers[from], shape->buffers[from].type}, 0),
            buffer_row_length(&buffer->declared)))
        return UINT64_MAX;
    return length;
}

static const char *download(Transfer *transfer, const Located *located, uint32_t index,
                            uint64_t bytes)
{
    Located from = {transfer->on_device[index], bytes};
    if (located && located[index].address)
        from = located[index];
    else if (transfer->returned && transfer->shape->binding->buffers[index].is_result)
        from = (Located){(void *)transfer->returned, bytes, true};
    bytes = MIN(bytes, from.bytes);
    if (from.is_on_host) {
        memcpy(transfer->host[index], from.address, bytes);
        return NULL;
    }
    transfer->download_bytes += bytes;
    return transfer->device->copy(transfer->host[index], from.address, bytes, COPY_DOWNLOAD);
}

const char *transfer_fetch(Transfer *transfer, uint32_t index)
{
    return download(transfer, NULL, index, transfer->shape->buffers[index].bytes);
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
    const Located *located = guest_locate(transfer->variant);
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
            uint64_t length = buffer_length(transfer->shape, i, transfer->host);
            problem = download(transfer, located, i,
                               MIN(length, buffer->declared.count) * gx_type_bytes(buffer->type));
        }
        problem = problem ? problem : transfer->device->synchronise();
    }
    return problem;
}
