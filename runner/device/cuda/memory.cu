// Kernels that sweep device memory: checksums, reading and cache eviction.
#include "cuda.cuh"

namespace
{

constexpr size_t caches_to_evict = 3; // a guess, since replacement is not strictly by age

unsigned long long *total; // on the device
uint4 *evictor;

__global__ void add_terms(const uint64_t *words, size_t count, SumKind kind,
                          unsigned long long *sum)
{
    unsigned long long own = 0;
    for (size_t i = thread_index(); i < count; i += thread_count())
        own += kind == SUM_STRONG ? digest_term(words[i], i) : checksum_term(words[i], i);
    for (int lanes = warpSize / 2; lanes > 0; lanes /= 2)
        own += __shfl_down_sync(~0U, own, lanes);
    if (threadIdx.x % warpSize == 0 && own != 0)
        atomicAdd(sum, own);
}

__global__ void read_all(const uint4 *__restrict__ vectors, size_t count, unsigned long long *sink)
{
    unsigned folded = 0;
#pragma unroll 4
    for (size_t i = thread_index(); i < count; i += thread_count()) {
        uint4 vector = vectors[i];
        folded ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
    }
    if (folded == 0x9E3779B9U) // almost never, but the loads cannot be dropped
        *sink = folded;
}

__global__ void stream_through(volatile uint64_t *words, size_t count, bool writes)
{
    for (size_t i = thread_index(); i < count; i += thread_count()) {
        uint64_t word = words[i];
        if (writes)
            words[i] = word;
    }
}

} // namespace

// It takes a whole page, since room left in one would speed up a variant's own allocations.
const char *memory_prepare()
{
    TRY(cudaMalloc(&total, page_bytes));
    return nullptr;
}

const char *memory_checksum(const void *memory, size_t words, SumKind kind, uint64_t *sum)
{
    TRY(cudaMemsetAsync(total, 0, sizeof *total, session.stream));
    add_terms<<<session.full_grid, full_block, 0, session.stream>>>(
        static_cast<const uint64_t *>(memory), words, kind, total);
    TRY(cudaMemcpyAsync(sum, total, sizeof *sum, cudaMemcpyDeviceToHost, session.stream));
    TRY(cudaStreamSynchronize(session.stream));
    return nullptr;
}

void memory_read(const uint4 *vectors, size_t count, unsigned grid)
{
    read_all<<<grid, full_block, 0, session.stream>>>(vectors, count, total);
}

const char *memory_stream_through(void *memory, size_t words, bool writes)
{
    stream_through<<<session.full_grid, full_block, 0, session.stream>>>(
        static_cast<uint64_t *>(memory), words, writes);
    TRY(cudaGetLastError());
    return nullptr;
}

// By reading: writing would leave dirty lines, for the timed call to write back.
const char *memory_evict_cache()
{
    size_t bytes = caches_to_evict * session.cache_bytes;
    if (!evictor) {
        TRY(cudaMalloc(&evictor, bytes));
        trace_pass_over(evictor, bytes);
        TRY(cudaMemsetAsync(evictor, 0, bytes, session.stream));
    }
    if (session.can_persist) // lines that a variant has pinned would outlast the reading
        TRY(cudaCtxResetPersistingL2Cache());
    memory_read(evictor, bytes / sizeof(uint4), session.full_grid);
    TRY(cudaGetLastError());
    return nullptr;
}
