// What the files of the CUDA back end share.
#ifndef DEVICE_CUDA_CUH
#define DEVICE_CUDA_CUH

#include <cuda_runtime.h>

#include "device/device.h"

// Returns the error's text from the enclosing function.
#define TRY(call)                              \
    do {                                       \
        cudaError_t status = (call);           \
        if (status != cudaSuccess)             \
            return cudaGetErrorString(status); \
    } while (0)

// A process drives one GPU, which CUDA itself treats as process-wide state.
struct Session {
    cudaStream_t stream;
    unsigned full_grid; // blocks of `full_block` threads that fill the GPU
    size_t cache_bytes;
    bool can_persist;  // a kernel may pin lines in that cache
    bool has_captured; // a graph of its own
};
extern Session session;
constexpr unsigned full_block = 256;
constexpr size_t page_bytes = 2 << 20;

__device__ inline size_t thread_index()
{
    return static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ inline size_t thread_count()
{
    return static_cast<size_t>(gridDim.x) * blockDim.x;
}

__device__ inline uint64_t device_now_ns()
{
    uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

const char *bracket_prepare();
const char *bracket_open(BracketKind kind, bool is_blocked);
const char *bracket_close(BracketReading *reading);

const char *memory_prepare();
const char *memory_checksum(const void *memory, size_t words, SumKind kind, uint64_t *sum);
const char *memory_evict_cache();
const char *memory_stream_through(void *memory, size_t words, bool writes);
void memory_read(const uint4 *vectors, size_t count, unsigned grid);

void nvml_open(const char *uuid, char *release, unsigned release_bytes);
GpuDisturbance nvml_disturbance();
bool nvml_read_energy(double *joules);

const char *slices_count(double seconds, TimeSlices *slices);

const char *energy_begin();
size_t energy_steps(EnergyStep *latest);
void energy_end();

const char *lanes_copy(void *to, const void *from, size_t bytes, CopyKind kind);
const char *lanes_follow(Lane lane, Lane leader);
const char *lanes_drain(Lane lane);

const char *graph_begin();
const char *graph_end();
const char *graph_replay();
void graph_drop();

const char *trace_begin();
void trace_pass_over(const void *memory, size_t bytes); // which is gpuexp's, and no variant's
void trace_mark();
const char *trace_read(const Activity **activities, size_t *count);
void trace_end();
bool trace_can_end();

const char *ceilings_measure(Ceilings *ceilings);

#endif
