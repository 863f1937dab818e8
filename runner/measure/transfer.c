#include "measure/transfer.h"

#include <string.h>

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

static const char *copy(const Transfer *transfer, void *to, const void *from, uint64_t bytes,
                        CopyKind kind)
{
    const Device *device = transfer->device;
    return (transfer->is_beside ? device->copy_beside : device->copy)(to, from, bytes, kind);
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
    transfer->download_bytes += from.fetched_bytes;
    if (transfer->is_mapped && from.address == transfer->on_device[index] &&
        buffer_workplace(&transfer->shape->buffers[index], MODE_MAPPED) == PLACE_PINNED)
        return NULL;
    if (from.is_on_host) {
        memcpy(transfer->host[index], from.address, bytes);
        return NULL;
    }
    transfer->download_bytes += bytes;
    return copy(transfer, transfer->host[index], from.address, bytes, COPY_DOWNLOAD);
}

const char *transfer_fetch(Transfer *transfer, uint32_t index)
{
    return download(transfer, NULL, index, transfer->shape->buffers[index].bytes);
}

static bool moves(const Transfer *transfer, const Buffer *buffer)
{
    return transfer->moves_resident || !buffer->declared.resident;
}

// A program pays for a copy of each array, so a buffer that many share goes up in as many pieces.
static const char *upload(const Transfer *transfer, uint32_t index)
{
    enum { ALIGNMENT = 64 }; // as the arrays have in it
    uint64_t bytes = transfer->shape->buffers[index].bytes;
    const char *problem = NULL;
    uint64_t at = 0;
    for (uint32_t left = MAX(transfer->shape->binding->buffers[index].pieces, 1);
         left > 0 && !problem; left--) {
        uint64_t piece = (bytes - at) / left;
        piece = MIN((piece + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT, bytes - at);
        problem = copy(transfer, (char *)transfer->on_device[index] + at,
                       (const char *)transfer->host[index] + at, piece, COPY_UPLOAD);
        at += piece;
    }
    return problem;
}

const char *transfer_upload(Transfer *transfer)
{
    const char *problem = NULL;
    for (uint32_t i = 0; i < transfer->shape->count && !problem; i++) {
        const Buffer *buffer = &transfer->shape->buffers[i];
        if (!buffer_is_input(buffer) || !moves(transfer, buffer))
            continue;
        transfer->upload_bytes += buffer->bytes;
        problem = upload(transfer, i);
    }
    return problem;
}

const char *transfer_queue_download(Transfer *transfer, const Located *located, Outgoing outputs)
{
    const char *problem = NULL;
    for (uint32_t i = 0; i < transfer->shape->count && !problem; i++) {
        const Buffer *buffer = &transfer->shape->buffers[i];
        bool is_due = outputs == OUTPUTS_RETURNED
                          ? located && located[i].address
                          : (buffer->length_buffer >= 0) == (outputs == OUTPUTS_VARYING);
        if (!is_due || !buffer_is_output(buffer) || !moves(transfer, buffer))
            continue;
        uint64_t length = outputs == OUTPUTS_VARYING
                              ? buffer_length(transfer->shape, i, transfer->host)
                              : UINT64_MAX;
        problem = download(transfer, located, i,
                           MIN(length, buffer->declared.count) * gx_type_bytes(buffer->type));
    }
    return problem;
}

// Outputs of varying length go second, once their lengths have arrived.
const char *transfer_download(Transfer *transfer)
{
    const Located *located = callee_locate(transfer->callee, NO_SLOT);
    const char *problem = transfer_queue_download(transfer, located, OUTPUTS_FIXED);
    problem = problem ? problem : transfer->device->synchronise();
    if (problem || !shape_has_lengths(transfer->shape))
        return problem;
    problem = transfer_queue_download(transfer, located, OUTPUTS_VARYING);
    return problem ? problem : transfer->device->synchronise();
}
