// The data of one point, shared by its cases: inputs, the reference's outputs, and their copies
// in pinned and device memory. Functions that return text give NULL for success.
#ifndef MEASURE_POINT_DATA_H
#define MEASURE_POINT_DATA_H

#include "base/child.h"
#include "device/device.h"
#include "record/task.h"
#include "workload/shape.h"

enum { CANARY_VALUE = 0xC5 };

typedef struct {
    char *memory;
    void **pointers; // a row for each input set, as gx_call.buf wants it
} Block;

typedef struct {
    Module *module;
    const Device *device;
    Heartbeat *heartbeat;
    int gpu_node; // where pinned memory goes
    Point point;
    Shape shape;
    uint64_t seed;
    uint64_t generation;                     // of the first input set
    uint64_t edition;                        // rises whenever an input set is written again
    uint64_t known_generation;               // the latest that has a reference
    uint64_t source_checksum;                // in that generation
    uint64_t checksums_through[MAX_BUFFERS]; // of the source, up to the end of each input
    GHashTable *right_outputs;               // the digests of those on the GPU that have passed
    double comparing_s;                      // what fetching and comparing the latest of those took
    GHashTable *warmed;                      // the variants whose slow start at this point is over
    Block blocks[PLACE_COUNT];
    void *stand_ins[MAX_BUFFERS]; // on the GPU, for the small buffers; never used
    struct {
        bool is_provided;
        uint64_t at;  // in the shared reference, if that is where they are
        char *memory; // of the shape's wanted_bytes
        void *pointers[MAX_BUFFERS];
    } wanted[MAX_CHECKED_SETS];
} PointData;

// In order: data_new touches the pages, so its team should be the one that will use them.
PointData *data_new(Module *module, const Device *device, Heartbeat *heartbeat, const Task *task,
                    const char **problem);
const char *data_fill(PointData *data);
const char *data_thin(const PointData *data,
                      bool keeps_some);    // its first set: see altered_inputs.h
bool data_can_vary(const PointData *data); // as far as can be told without trying
const char *data_refill(PointData *data, uint64_t generation); // its first set, in every place
const char *data_allocate(PointData *data,
                          Place place); // a new device block then needs data_upload
const char *data_upload(PointData *data);
// Makes every input set a copy of the first, and undoes that from a copy of the block's source.
// Both leave any separate pinned block alone.
const char *data_repeat_first_set(PointData *data);
const char *data_put_back_sets(PointData *data, const char *originals);
void data_free(PointData *data);

static inline void **data_pointers(const PointData *data, Place place, uint32_t set)
{
    return data->blocks[place].pointers + (size_t)set * data->shape.count;
}

// An input set's buffers on the host, with NULL for the others.
void data_point_at_source(const PointData *data, uint32_t set, void **pointers);

// The reference's view of one of the first MAX_CHECKED_SETS input sets.
gx_call data_wanted_call(const PointData *data, uint32_t set);

// The same in every process whose set has the same values, widened or not.
uint64_t data_digest_inputs(const PointData *data, uint32_t set);

#define INPUTS_DIFFER                                                                         \
    "the workload's inputs function gave different values for one seed; make them depend on " \
    "its arguments alone"

#endif
