// A callee is a kind of code that a worker calls. Loading gives a gx_variant, whose `run` the timed
// loop calls directly. All else that differs between the kinds is here, so no other file tests for
// one. A visit goes: load, choose_device, the variant's accepts, bind, its setup, calls, its
// teardown, unbind. Functions that return text give NULL for success.
#ifndef MEASURE_CALLEES_CALLEE_H
#define MEASURE_CALLEES_CALLEE_H

#include <stdio.h>

#include "record/seed.h"
#include "record/task.h"
#include "workload/shape.h"

enum { NO_SLOT = -1 }; // in place of a slot: the call on one of the point's input sets

typedef struct {
    Module *module;
    const BoundCall *bound;
    Heartbeat *heartbeat;
    uint32_t threads; // that it may use
    const Case *item; // NULL for the reference
    bool sizes_pools; // of the libraries that it uses, to `threads`
    bool forgoes_tf32;
} Loading;

// What only loading shows of a variant.
typedef struct {
    bool has_pool;              // of threads that are not OpenMP's
    const char *library;        // the path of the user's compiled code, if it is that
    const char *lazy_framework; // the name of one whose results are waited for one by one
} Loaded;

typedef enum {
    ROWS_OF_ONE_CALL, // a first call's, or the reference's
    ROWS_OF_SETS,
    ROWS_OF_SLOTS,          // these come after the setup, and add to its sets
    ROWS_OF_CAPTURED_SLOTS, // whose calls will be captured as a graph
} RowsKind;

// The buffers that calls will be given: a row of the shape's `count` pointers for each.
typedef struct {
    RowsKind kind;
    const Shape *shape;
    void *const *pointers;
    uint32_t count;
} Rows;

// Where an output is that a call has returned.
typedef struct {
    void *address; // NULL if the call was given this output, and wrote to it
    uint64_t bytes;
    uint32_t is_on_host;
    uint32_t is_reordered;  // its bytes are not in C order
    uint64_t fetched_bytes; // that the callee has downloaded itself
} Located;

// What only its returned outputs show of a call.
typedef struct {
    uint64_t reordered;            // a bit for each that a download leaves unlike its buffer
    uint64_t absent;               // and for each that it need not give, and has not
    uint8_t narrower[MAX_BUFFERS]; // the float type that each was returned in, if so; or zero
    bool drew_on_gpu;              // its setup did, and so drew other numbers than one on a CPU
} Gathered;

// When a callee must make a call's arguments again, since they are more than views of buffers.
typedef enum { RENEWS_NEVER, RENEWS_WITH_INPUTS, RENEWS_FOR_EACH_CALL } Renewing;

// One of the calls that come next.
typedef struct {
    uint32_t set;
    void *const *sources; // that set's inputs as they were made, on the variant's side
    uint64_t edition;     // from 1; it rises whenever those change
    bool is_alone;        // in its sample
} Renewal;

// A series of calls to the workload's `inputs` or `check` function, one for each of the seeds.
typedef struct {
    Module *module;
    const Shape *shape;
    Heartbeat *heartbeat;
    const Seeds *seeds;
    uint32_t count;
    FILE *line; // to another process that makes them, if the callee opens one
} HelperCalls;

typedef struct Measurement Measurement;
typedef bool JobStep(Measurement *m); // gives false once the case has failed
#define STEPS(...) ((JobStep *const[]){__VA_ARGS__, NULL})

// An operation that a callee has no need of is NULL.
typedef struct {
    uint32_t takes_over; // from the callee that loaded it, a variant with any of these flags
    bool is_interpreted;
    bool may_compile_in_calls; // for each size, so a first call is never a sample
    bool threads_take_turns;   // with a call each, so more may work than run at once
    bool brings_cuda_runtime;  // which must be loaded before gpuexp's, as that may be older

    const char *(*load)(const Loading *loading, const gx_variant **variant, Loaded *loaded);
    const char *(*choose_device)(const gx_variant *variant, int gpu_ordinal); // or why it cannot
    const char *(*bind)(const gx_variant *variant, gx_call *call, const Rows *rows);
    void (*unbind)(void);
    void (*forget)(void); // all that points into buffers, which are about to be freed

    // Off the clock, between `bind` and `unbind`.
    Renewing (*renewing)(void);
    const char *(*renew)(const Renewal *renewal);

    // A call in two halves, where `run` would wait for its result. `slots` is zero for NO_SLOT.
    const char *(*start)(gx_call *call, int slot);
    const char *(*finish)(uint32_t slots);

    // In place of `run`, for one that reads the clock itself: so many calls, in the case's mode.
    const char *(*time_calls)(uint32_t calls, double *elapsed_s);

    // For outputs that a call returns, and does not write in place. `locate` serves a download on
    // the clock, and gives one for each buffer, or NULL. `gather` copies them into `buffers` off
    // the clock. `poison_pools` marks the freed memory that the next call will make them in.
    const Located *(*locate)(int slot);
    const char *(*gather)(const gx_variant *variant, gx_call *call, int slot, void *const *buffers,
                          Gathered *gathered);
    void (*poison_pools)(int poison);

    void (*seed)(uint64_t seed); // its language's global generators, as each setup does itself
    // For one that holds its inputs, in place of altered_inputs_nudge.
    const char *(*nudge_inputs)(uint32_t type, uint64_t seed, bool *has_moved);

    const char *(*call_helper)(HelperCalls *calls, const BoundCall *bound,
                               gx_call *call); // the next
    void (*report)(Visit *visit); // adds any traceback since the last, and `needs_new_process`

    // For code that runs in another process: its own steps for a job, in place of those in visit.c.
    JobStep *const *steps[JOB_COUNT];
    // In the parent, where outputs are no buffers: how the new version's differ from the old one's,
    // given their places in the two shared references.
    const char *(*compare_versions)(const BoundCall *bound, uint64_t new_at, uint64_t old_at);
} Callee;

// The one that loads a function, while `variant` is NULL; and then the one that calls it.
const Callee *callee_of(const BoundCall *bound, const gx_variant *variant);

// For every callee, since a variant, its reference and the helpers may each have another.
void callees_forget(void);
void callees_report(Visit *visit);

static inline Renewing callee_renewing(const Callee *callee)
{
    return callee && callee->renewing ? callee->renewing() : RENEWS_NEVER;
}

static inline const Located *callee_locate(const Callee *callee, int slot)
{
    return callee->locate ? callee->locate(slot) : NULL;
}

#endif
