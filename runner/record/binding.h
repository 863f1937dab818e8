// What a worker needs to know of the user's own code for one case, with every expression evaluated.
#ifndef RECORD_BINDING_H
#define RECORD_BINDING_H

#include "base/fields.h"
#include "gpuexp.h"

enum { MAX_BUFFERS = 64, MAX_ARGS = 64 };

extern const char *const type_names[], *const role_names[], *const fill_names[];

static inline bool type_is_float(uint32_t type)
{
    return type == GX_F32 || type == GX_F64;
}

static inline bool type_is_signed(uint32_t type)
{
    return type_is_float(type) || type % 2 == 0;
}

// The least and greatest whole numbers of an integer type, as near as a double comes.
double type_min(uint32_t type);
double type_max(uint32_t type);

typedef enum { FILL_UNIFORM, FILL_NORMAL, FILL_IOTA, FILL_FILE, FILL_CONSTANT } Fill;

typedef struct {
    gx_buffer declared;
    Fill fill;
    double min, max; // NaN where the spec gives none; a constant is `min`
    const char *path;
    uint64_t offset; // of the first element in the file
} BoundBuffer;

typedef struct {
    const char *module; // NULL unless the variant is the user's own
    const char *name;   // such as cpu/loop
    uint32_t block[3], grid[3];
    uint64_t shared_bytes;
    gx_value args[MAX_ARGS];
} BoundCall;

typedef struct {
    bool is_declared; // the spec describes the workload; otherwise only `call` is set
    double items, bytes, flops;
    uint32_t buffer_count;
    BoundBuffer buffers[MAX_BUFFERS];
    BoundCall call, reference;
} Binding;

bool bound_buffer_can_vary(const BoundBuffer *buffer); // with the seed
bool binding_can_vary(const Binding *binding);

json_t *bound_call_to_json(const BoundCall *call);
json_t *binding_to_json(const Binding *binding);
void binding_from_json(const json_t *object, Binding *binding); // NULL gives an empty one

#endif
