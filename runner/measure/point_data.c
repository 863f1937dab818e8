#include "measure/point_data.h"

#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "measure/altered_inputs.h"
#include "measure/fill.h"
#include "measure/float_mode.h"
#include "measure/helpers.h"
#include "measure/pages.h"
#include "measure/team.h"
#include "measure/view.h"
#include "record/seed.h"

enum { STAGE_BYTES = 32 << 20 };

static const char *out_of_memory(uint64_t bytes)
{
    return text_format("cannot allocate %s on the host", label_bytes((double)bytes).text);
}

static void point_into(PointData *data, Place place, char *memory)
{
    const Shape *shape = &data->shape;
    data->blocks[place] = (Block){memory, g_new0(void *, (size_t)shape->sets * shape->count + 1)};
    for (uint32_t set = 0; set < shape->sets; set++)
        for (uint32_t i = 0; i < shape->count; i++) {
            const Buffer *buffer = &shape->buffers[i];
            const Region *region = buffer->work.copies ? &buffer->work : &buffer->source;
            data_pointers(data, place, set)[i] = memory + region_offset(region, set);
        }
}

// Buffer by buffer, so that each thread touches the share that it will work on.
static void touch(const Shape *shape, char *memory, bool has_work)
{
    team_fill(memory, CANARY_VALUE, CANARY_BYTES);
    team_fill(memory + shape->source_bytes, CANARY_VALUE, CANARY_BYTES);
    for (uint32_t i = 0; i < shape->count; i++) {
        const Region *source = &shape->buffers[i].source;
        const Region *work = &shape->buffers[i].work;
        team_fill(memory + source->offset, CANARY_VALUE, source->stride * source->copies);
        if (has_work)
            team_fill(memory + work->offset, CANARY_VALUE, work->stride * work->copies);
    }
}

PointData *data_new(Module *module, const Device *device, Heartbeat *heartbeat, const Task *task,
                    const char **problem)
{
    PointData *data = g_new0(PointData, 1);
    data->module = module;
    data->device = device;
    data->heartbeat = heartbeat;
    data->point = task->item.point;
    data->seed = seed_of_point(task->method.seed, data->point.size);
    *problem = shape_point(&data->shape, module, &data->point);
    char *memory = *problem ? NULL : pages_map(data->shape.block_bytes);
    if (!memory) {
        *problem = *problem ? *problem : out_of_memory(data->shape.block_bytes);
        g_free(data);
        return NULL;
    }
    data->right_outputs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    data->warmed = g_hash_table_new(NULL, NULL);
    point_into(data, PLACE_HOST, memory);
    touch(&data->shape, memory, task->job != JOB_REFERENCE);
    return data;
}

void data_point_at_source(const PointData *data, uint32_t set, void **pointers)
{
    for (uint32_t i = 0; i < data->shape.count; i++) {
        const Region *source = &data->shape.buffers[i].source;
        pointers[i] =
            source->copies ? data->blocks[PLACE_HOST].memory + region_offset(source, set) : NULL;
    }
}

gx_call data_wanted_call(const PointData *data, uint32_t set)
{
    return (gx_call){.point = &data->shape.point,
                     .buf = data->wanted[set].pointers,
                     .seed = data->seed,
                     .threads = 1};
}

static bool varies(const PointData *data, uint32_t index)
{
    const Binding *binding = data->shape.binding;
    return binding->is_declared
               ? binding_buffer_can_vary(binding, index)
               : data->module->workload.fill && buffer_is_input(&data->shape.buffers[index]);
}

bool data_can_vary(const PointData *data)
{
    for (uint32_t i = 0; i < data->shape.count; i++)
        if (varies(data, i))
            return true;
    return data->shape.binding->held_inputs_vary;
}

static const char *fill_declared(const Shape *shape, uint32_t index, void *memory, uint64_t seed)
{
    g_auto(View) view = {shape};
    view_add(&view, index, memory, shape->buffers[index].type);
    const char *problem = view_problem(&view);
    problem = problem ? problem
                      : fill_buffer(&shape->binding->buffers[index], view.pointers[index], seed);
    if (!problem)
        view_write_back(&view, index);
    return problem;
}

static const char *fill_set(const PointData *data, HelperCalls *calls, uint32_t set,
                            bool only_varying)
{
    const Shape *shape = &data->shape;
    const Binding *binding = shape->binding;
    const char *problem = NULL;
    void *pointers[MAX_BUFFERS] = {0};
    data_point_at_source(data, set, pointers);
    gx_call call = {.point = &shape->point,
                    .buf = pointers,
                    .seed = seed_of_set(data->seed, set, data->generation),
                    .threads = 1};
    if (data->module->workload.fill)
        data->module->workload.fill(&call);
    for (uint32_t i = 0; binding->is_declared && i < shape->count && !problem; i++)
        if (pointers[i] && (!only_varying || varies(data, i)))
            problem = fill_declared(shape, i, pointers[i], mix_seed(call.seed, i));
    return problem || !binding->inputs.module ? problem
                                              : helper_make_inputs(calls, pointers, call.seed);
}

const char *data_thin(const PointData *data, bool keeps_some)
{
    void *inputs[MAX_BUFFERS];
    data_point_at_source(data, 0, inputs);
    for (uint32_t i = 0; i < data->shape.count; i++)
        inputs[i] = varies(data, i) ? inputs[i] : NULL;
    return altered_inputs_thin(&data->shape, inputs, keeps_some);
}

static const char *fill_first_sets(const PointData *data, uint32_t count, bool only_varying)
{
    Seeds seeds[MAX_SETS] = {0};
    for (uint32_t set = 0; set < count; set++)
        seeds[set] =
            (Seeds){seed_of_set(data->seed, set, data->generation), seed_of_set(data->seed, 0, 0),
                    set == 0 && data->generation >= KNOWN_GENERATIONS};
    g_auto(HelperCalls) calls = {data->module, &data->shape, data->heartbeat, seeds, count};
    const char *problem = NULL;
    for (uint32_t set = 0; set < count && !problem; set++)
        problem = fill_set(data, &calls, set, only_varying);
    return problem || data->generation != TELLING_GENERATION ? problem : data_thin(data, true);
}

uint64_t data_digest_inputs(const PointData *data, uint32_t set)
{
    void *pointers[MAX_BUFFERS];
    uint64_t digest = data->shape.binding->held_inputs_vary ? data->generation : 0;
    data_point_at_source(data, set, pointers);
    for (uint32_t i = 0; i < data->shape.count; i++) {
        const Buffer *buffer = &data->shape.buffers[i];
        uint64_t bytes = buffer_declared_bytes(buffer);
        g_auto(View) view = {&data->shape};
        if (pointers[i])
            view_add(&view, i, pointers[i], buffer->type);
        if (!view.pointers[i])
            continue;
        uint64_t rest = 0;
        memcpy(&rest, (char *)view.pointers[i] + bytes / 8 * 8, bytes % 8);
        digest = digest_term(digest ^ team_checksum(view.pointers[i], bytes / 8), rest);
    }
    return digest;
}

static void take_checksum(PointData *data)
{
    const Shape *shape = &data->shape;
    const char *memory = data->blocks[PLACE_HOST].memory;
    uint64_t sum = 0;
    uint64_t words = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        uint64_t end = MAX(region_end(&shape->buffers[i].source) / 8, words);
        sum = data->checksums_through[i] = sum + team_checksum_from(memory, words, end);
        words = end;
    }
    data->source_checksum = sum + team_checksum_from(memory, words, shape->source_bytes / 8);
}

const char *data_fill(PointData *data)
{
    const char *problem = fill_first_sets(data, data->shape.sets, false);
    take_checksum(data);
    return problem;
}

static bool is_pinned_in_place(const PointData *data)
{
    return data->blocks[PLACE_PINNED].memory == data->blocks[PLACE_HOST].memory;
}

static void release_pinned(PointData *data)
{
    Block *block = &data->blocks[PLACE_PINNED];
    if (block->memory)
        data->device->unpin(block->memory);
    if (!is_pinned_in_place(data))
        pages_unmap(block->memory, data->shape.block_bytes);
    g_free(block->pointers);
    *block = (Block){0};
}

static char *copy_host_block(const PointData *data)
{
    const Shape *shape = &data->shape;
    char *memory = pages_map(shape->block_bytes);
    pages_place(memory, shape->block_bytes, data->gpu_node);
    if (memory) {
        team_copy(memory, data->blocks[PLACE_HOST].memory, shape->source_bytes);
        team_fill(memory + shape->source_bytes, CANARY_VALUE, shape_work_bytes(shape));
    }
    return memory;
}

// Registering huge pages is many times quicker than allocating pinned memory.
static const char *allocate_pinned(PointData *data)
{
    const Shape *shape = &data->shape;
    bool in_place = shape_is_pinned_in_place(shape);
    char *memory = in_place ? data->blocks[PLACE_HOST].memory : copy_host_block(data);
    if (!memory)
        return out_of_memory(shape->block_bytes);
    if (in_place)
        pages_place(memory, shape->block_bytes, data->gpu_node);
    const char *problem = data->device->pin(memory, shape->block_bytes);
    if (problem) {
        pages_unmap(in_place ? NULL : memory, shape->block_bytes);
        return text_format("cannot pin %s: %s", label_bytes((double)shape->block_bytes).text,
                           problem);
    }
    point_into(data, PLACE_PINNED, memory);
    return NULL;
}

// A variant's own small allocation is several times as quick where a page has room for it. So the
// block leaves no room, and each small buffer has a stand-in that leaves what a program's would.
static const char *allocate_on_device(PointData *data)
{
    const Shape *shape = &data->shape;
    uint64_t page_bytes = MAX(data->device->page_bytes, 1);
    void *memory = NULL;
    const char *problem = NULL;
    for (uint32_t i = 0; i < shape->count && !problem; i++)
        if (!data->stand_ins[i] && shape->buffers[i].bytes > 0 &&
            shape->buffers[i].bytes < page_bytes)
            problem = data->device->allocate(&data->stand_ins[i], shape->buffers[i].bytes);
    uint64_t pages = (shape->block_bytes + page_bytes - 1) / page_bytes;
    problem = problem ? problem : data->device->allocate(&memory, pages * page_bytes);
    if (problem)
        return text_format("cannot allocate %s on the GPU: %s",
                           label_bytes((double)data->shape.block_bytes).text, problem);
    point_into(data, PLACE_DEVICE, memory);
    return NULL;
}

const char *data_allocate(PointData *data, Place place)
{
    if (place == PLACE_HOST && is_pinned_in_place(data))
        release_pinned(data);
    if (data->blocks[place].memory)
        return NULL;
    return place == PLACE_PINNED ? allocate_pinned(data) : allocate_on_device(data);
}

// The driver stages pageable memory on one thread, which takes three times as long as the team.
static const char *upload_in_stages(const Device *device, char *to, const char *from,
                                    uint64_t bytes)
{
    char *stage = pages_map(STAGE_BYTES);
    if (!stage)
        return out_of_memory(STAGE_BYTES);
    team_fill(stage, 0, STAGE_BYTES);
    bool is_pinned = !device->pin(stage, STAGE_BYTES); // if not, it is only slower
    const char *problem = NULL;
    for (uint64_t at = 0; at < bytes && !problem; at += STAGE_BYTES / 2) {
        char *half = stage + at % STAGE_BYTES; // filled while the other is on its way
        uint64_t length = MIN(bytes - at, STAGE_BYTES / 2);
        team_copy(half, from + at, length);
        problem = device->synchronise();
        problem = problem ? problem : device->copy(to + at, half, length, COPY_UPLOAD);
    }
    problem = problem ? problem : device->synchronise();
    if (is_pinned)
        device->unpin(stage);
    pages_unmap(stage, STAGE_BYTES);
    return problem;
}

static const char *upload_part(const PointData *data, uint64_t offset, uint64_t bytes)
{
    const Device *device = data->device;
    const Block *pinned = &data->blocks[PLACE_PINNED];
    const char *source = pinned->memory ? pinned->memory : data->blocks[PLACE_HOST].memory;
    char *memory = data->blocks[PLACE_DEVICE].memory;
    const char *problem = !pinned->memory && bytes > STAGE_BYTES
                              ? upload_in_stages(device, memory + offset, source + offset, bytes)
                              : device->copy(memory + offset, source + offset, bytes, COPY_UPLOAD);
    return problem ? problem : device->synchronise();
}

const char *data_upload(PointData *data)
{
    const char *problem = data->device->fill(data->blocks[PLACE_DEVICE].memory, CANARY_VALUE,
                                             data->shape.block_bytes);
    return problem ? problem : upload_part(data, 0, data->shape.source_bytes);
}

static void forget_first_reference(PointData *data)
{
    pages_unmap(g_steal_pointer(&data->wanted[0].memory), data->shape.wanted_bytes);
    data->wanted[0].is_provided = false;
    g_hash_table_remove_all(data->right_outputs);
}

const char *data_refill(PointData *data, uint64_t generation)
{
    const Block *blocks = data->blocks;
    data->generation = generation;
    data->edition++;
    float_mode_suspend();
    const char *problem = fill_first_sets(data, 1, true);
    float_mode_resume();
    for (uint32_t i = 0; i < data->shape.count && !problem; i++) {
        uint64_t at = data->shape.buffers[i].source.offset;
        uint64_t bytes = data->shape.buffers[i].bytes;
        if (varies(data, i) && blocks[PLACE_PINNED].memory && !is_pinned_in_place(data))
            team_copy(blocks[PLACE_PINNED].memory + at, blocks[PLACE_HOST].memory + at, bytes);
        if (varies(data, i) && blocks[PLACE_DEVICE].memory)
            problem = upload_part(data, at, bytes);
    }
    if (generation < KNOWN_GENERATIONS && generation != data->known_generation) {
        data->known_generation = generation;
        take_checksum(data);
        forget_first_reference(data);
    } else if (generation == data->known_generation && data->shape.binding->inputs.module) {
        uint64_t before = data->source_checksum;
        take_checksum(data);
        problem = problem || data->source_checksum == before ? problem : INPUTS_DIFFER;
    }
    return problem;
}

static const char *upload_source(PointData *data)
{
    data->edition++;
    char *memory = data->blocks[PLACE_DEVICE].memory;
    const char *problem = memory ? data->device->copy(memory, data->blocks[PLACE_HOST].memory,
                                                      data->shape.source_bytes, COPY_UPLOAD)
                                 : NULL;
    return problem || !memory ? problem : data->device->synchronise();
}

const char *data_repeat_first_set(PointData *data)
{
    char *memory = data->blocks[PLACE_HOST].memory;
    for (uint32_t i = 0; i < data->shape.count; i++) {
        const Buffer *buffer = &data->shape.buffers[i];
        for (uint32_t set = 1; set < buffer->source.copies; set++)
            memcpy(memory + region_offset(&buffer->source, set), memory + buffer->source.offset,
                   buffer->bytes);
    }
    return upload_source(data);
}

const char *data_put_back_sets(PointData *data, const char *originals)
{
    memcpy(data->blocks[PLACE_HOST].memory, originals, data->shape.source_bytes);
    return upload_source(data);
}

void data_free(PointData *data)
{
    if (!data)
        return;
    if (data->blocks[PLACE_DEVICE].memory)
        data->device->release(data->blocks[PLACE_DEVICE].memory);
    for (size_t i = 0; i < MAX_BUFFERS; i++)
        if (data->stand_ins[i])
            data->device->release(data->stand_ins[i]);
    release_pinned(data);
    pages_unmap(data->blocks[PLACE_HOST].memory, data->shape.block_bytes);
    for (size_t set = 0; set < MAX_CHECKED_SETS; set++)
        pages_unmap(data->wanted[set].memory, data->shape.wanted_bytes);
    for (size_t place = 0; place < PLACE_COUNT; place++)
        g_free(data->blocks[place].pointers);
    g_hash_table_unref(data->right_outputs);
    g_hash_table_unref(data->warmed);
    g_free(data);
}
