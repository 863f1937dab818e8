// The one layer through which measuring reads the clock and drives a GPU. A back end is a module
// that exports a Device named gpuexp_device. Functions that return text give NULL for success.
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

#include "record/activity.h"
#include "record/ceilings.h"
#include "record/gpu.h"

typedef enum { COPY_UPLOAD, COPY_DOWNLOAD, COPY_ON_DEVICE, COPY_ANYWHERE } CopyKind;

// Where the pair of events around a call goes.
typedef enum {
    BRACKET_STREAM,         // on the stream that variants are given
    BRACKET_DEFAULT_STREAM, // on the legacy default stream
    BRACKET_PROBE,          // as BRACKET_STREAM, and looks for work that the events miss
} BracketKind;

typedef struct {
    double elapsed_s;
    bool blocker_timed_out; // the call waited for the GPU, so the blocker had to give up
    bool work_escaped;
} BracketReading;

typedef struct {
    uint32_t other_processes; // that hold a context on it, idle or not
    bool is_throttled;
    uint64_t unlisted_bytes; // of its memory, held by no process that can be seen from here
} GpuDisturbance;

// The GPU runs one process's work at a time, in slices of about 2 ms. An idle process gets none.
typedef struct {
    uint32_t count;
    double seconds; // in all
} TimeSlices;

typedef enum { SUM_QUICK, SUM_STRONG } SumKind; // of checksum_term, or of digest_term

// The queues of a pipeline. Calls are on the stream that variants are given.
typedef enum { LANE_UPLOAD, LANE_CALL, LANE_DOWNLOAD, LANE_COUNT } Lane;

// A moment at which the GPU's energy counter moved.
typedef struct {
    double at_s, joules;
} EnergyStep;

typedef struct {
    const char *name;      // also names the modules that it runs: histogram.cuda.so
    double (*now_s)(void); // NULL: the host's monotonic clock
    // `connect` is what any program pays before its first call: the context and a stream.
    // `open` connects if need be, and adds what measuring needs.
    const char *(*connect)(int ordinal);
    const char *(*open)(int ordinal, Gpu *gpu);
    void *(*stream)(void);

    const char *(*allocate)(void **memory, size_t bytes);
    void (*release)(void *memory);
    size_t page_bytes; // smaller allocations share a page of this size; zero if none do
    const char *(*pin)(void *host_memory, size_t bytes);
    void (*unpin)(void *host_memory);
    const char *(*map)(void *pinned_memory, void **for_kernels); // whose address may be another
    // Pinned memory of the driver's own, as a program's is. Kernels may use its address.
    const char *(*allocate_pinned)(void **memory, size_t bytes);
    void (*release_pinned)(void *memory);

    // These four only queue their work.
    const char *(*copy)(void *to, const void *from, size_t bytes, CopyKind kind);
    const char *(*fill)(void *memory, int byte, size_t bytes);
    const char *(*evict_cache)(void);
    // A kernel reads each 64-bit word, and may write it back unchanged.
    const char *(*stream_through)(void *memory, size_t words, bool writes);

    const char *(*synchronise)(void); // waits for every stream
    const char *(*checksum)(const void *memory, size_t words, SumKind kind, uint64_t *sum);

    // A blocking kernel holds the GPU until the call has queued all its work, to hide launch gaps.
    const char *(*bracket_open)(BracketKind kind, bool is_blocked);
    const char *(*bracket_close)(BracketReading *reading);

    const char *(*measure_ceilings)(Ceilings *ceilings); // the GPU's own, and the launch
    void (*mark)(const char *range);      // opens a range for profilers; NULL closes it
    const char *(*identify)(int ordinal); // its UUID, with no context made; NULL if there is none
    GpuDisturbance (*disturbance)(void);  // at this moment
    // Keeps the GPU busy for that long, and adds the slices that other processes took meanwhile.
    const char *(*count_slices)(double seconds, TimeSlices *slices);

    // An upload or a download in a lane of its own, which only `follow` orders with the others.
    const char *(*copy_beside)(void *to, const void *from, size_t bytes, CopyKind kind);
    const char *(*follow)(Lane lane, Lane leader); // its later work waits for the leader's so far
    const char *(*drain)(Lane lane);               // the host waits for it

    // There is one graph at a time. Ending a capture replaces it, and dropping it twice is
    // harmless.
    const char *(*capture_begin)(void);
    const char *(*capture_end)(void);
    const char *(*replay)(void); // only queues it
    void (*drop_graph)(void);

    // Tracing slows every call until it ends. Beginning or ending it twice is harmless.
    const char *(*trace_begin)(void);
    void (*trace_mark)(void); // thrice for a call: before it, as it returns, and once it is over
    // Of the calls that were marked since the last reading, in no order; valid until the next.
    const char *(*trace_read)(const Activity **activities, size_t *count);
    void (*trace_end)(void);
    bool (*trace_can_end)(void); // if not, the process must take no more samples

    const char *(*energy_begin)(void);          // starts to poll the counter
    size_t (*energy_steps)(EnergyStep *latest); // how many there have been since; never waits
    void (*energy_end)(void);
} Device;

#ifdef __CUDACC__
#define ON_HOST_AND_DEVICE __host__ __device__
#else
#define ON_HOST_AND_DEVICE
#endif

// A checksum is the sum of this over a buffer's 64-bit words. Moving a word changes it too.
ON_HOST_AND_DEVICE static inline uint64_t checksum_term(uint64_t word, uint64_t index)
{
    return (word ^ (word >> 32)) * (2 * index + 0x9E3779B97F4A7C15U);
}

// The term of a sum that is compared in place of the words, so no pattern of errors may cancel.
ON_HOST_AND_DEVICE static inline uint64_t digest_term(uint64_t word, uint64_t index)
{
    uint64_t bits = word ^ (index + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 33)) * 0xFF51AFD7ED558CCDU;
    bits = (bits ^ (bits >> 33)) * 0xC4CEB9FE1A85EC53U;
    return bits ^ (bits >> 33);
}

#endif
