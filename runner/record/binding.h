// What a worker needs to know of the user's own code for one case, with every expression evaluated.
#ifndef RECORD_BINDING_H
#define RECORD_BINDING_H

#include "base/fields.h"
#include "record/type.h"

enum { MAX_BUFFERS = 64, MAX_ARGS = 64 };

extern const char *const fill_names[];

static inline bool role_is_input(uint32_t role)
{
    return role == GX_IN || role == GX_INOUT;
}

static inline bool role_is_output(uint32_t role)
{
    return role == GX_OUT || role == GX_INOUT;
}

// The elements for each value of its first index.
uint64_t buffer_row_length(const gx_buffer *buffer);

typedef enum { FILL_UNIFORM, FILL_NORMAL, FILL_IOTA, FILL_FILE, FILL_CONSTANT } Fill;

// Elements in a file.
typedef struct {
    const char *path; // NULL if there is none
    uint64_t offset, count;
    uint32_t needs_reordering; // a .npy file that is big-endian, or in Fortran order
} Stored;

typedef struct {
    gx_buffer declared;
    Fill fill;
    double min, max; // NaN where the spec gives none; a constant is `min`
    Stored file, expected;
    uint32_t is_result; // what a function returns
    uint32_t pieces;    // the separate arrays that share it; zero counts as one
} BoundBuffer;

// The kinds of code that a worker calls. A row has the kind, and its Callee in measure/callees/.
#define EACH_CALLEE(ROW)             \
    ROW(NATIVE, native_callee)       \
    ROW(OFFLOADED, offloaded_callee) \
    ROW(PYTHON, python_callee)       \
    ROW(COMMAND, command_callee)     \
    ROW(DRIVEN, driven_callee)

#define AS_ENUM(id, callee) CALLEE_##id,
typedef enum { EACH_CALLEE(AS_ENUM) CALLEE_COUNT } CalleeKind;
#undef AS_ENUM

typedef struct {
    CalleeKind callee;
    const char *module; // what that loads: a path, or JSON. NULL unless the code is the user's own
    const char *values; // JSON of all that it may take by name, but arrays; or NULL
    const char *name;   // such as cpu/loop
    uint32_t block[3], grid[3];
    uint64_t shared_bytes;
    uint32_t widens;
    uint32_t moves_own_data; // a GPU variant that is given the host's arrays
    uint64_t tls_bytes; // of static TLS, that its process should have room for; only in the parent
    gx_value args[MAX_ARGS];
} BoundCall;

typedef struct {
    uint32_t is_declared;   // the spec describes the workload; otherwise only `call` is set
    uint32_t has_reference; // a function or files give right outputs
    uint32_t has_inputs_function;
    uint32_t callee_holds_inputs; // so they are in no buffer, and only a seed changes them
    uint32_t held_inputs_vary;    // new ones give other outputs, of the same shapes
    uint64_t largest_held_input;  // in elements, if the callee tells it
    double items, bytes, flops;
    uint32_t buffer_count;
    BoundBuffer buffers[MAX_BUFFERS];
    BoundCall call, reference, inputs, check;
} Binding;

bool binding_buffer_can_vary(const Binding *binding, uint32_t index); // with the seed
bool binding_can_vary(const Binding *binding);

json_t *bound_call_to_json(const BoundCall *call);
json_t *binding_to_json(const Binding *binding);
void binding_from_json(const json_t *object, Binding *binding); // NULL gives an empty one

#endif
