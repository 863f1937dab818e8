// Kernels that sweep device memory: checksums, cache eviction and the bandwidth ceilings.
#include <algorithm>
#include <array>

#include "cuda.cuh"

namespace
{

constexpr size_t ceiling_bytes = size_t{2} << 30;
constexpr size_t caches_to_evict = 3; // replacement is not strictly by age

unsigned long long *total; // on the device
uint4 *evictor;

__device__ size_t thread_index()
{
    return static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ size_t thread_count()
{
    return static_cast<size_t>(gridDim.x) * blockDim.x;
}

__global__ void add_terms(const uint64_t *words, size_t count, unsigned long long *sum)
{
    unsigned long long own = 0;
    for (size_t i = thread_index(); i < count; i += thread_count())
        own += checksum_term(words[i], i);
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

__global__ void write_all(uint4 *vectors, size_t count)
{
    for (size_t i = thread_index(); i < count; i += thread_count()) {
        unsigned noise = static_cast<unsigned>(i) * 0x9E3779B1U;
        vectors[i] = make_uint4(noise, noise * 3, noise * 5, noise * 7);
    }
}

// The best of several grids, each by its median.
template <typename Launch> const char *best_rate(size_t bytes, Launch launch, double *bytes_per_s)
{
    unsigned one_vector_each = bytes / sizeof(uint4) / full_block;
    *bytes_per_s = 0;
    for (unsigned grid :
         {session.full_grid, 8 * session.full_grid, one_vector_each / 8 + 1, one_vector_each}) {
        std::array<double, 5> times_s{};
        launch(grid);
        for (double &time_s : times_s) {
            BracketReading reading = {};
            if (const char *problem = bracket_open(BRACKET_STREAM, true))
                return problem;
            launch(grid);
            if (const char *problem = bracket_close(&reading))
                return problem;
            time_s = reading.elapsed_s;
        }
        std::sort(times_s.begin(), times_s.end());
        *bytes_per_s =
            std::max(*bytes_per_s, static_cast<double>(bytes) / times_s[times_s.size() / 2]);
    }
    return nullptr;
}

} // namespace

const char *memory_prepare()
{
    TRY(cudaMalloc(&total, sizeof *total));
    return nullptr;
}

const char *memory_checksum(const void *memory, size_t words, uint64_t *sum)
{
    TRY(cudaMemsetAsync(total, 0, sizeof *total, session.stream));
    add_terms<<<session.full_grid, full_block, 0, session.stream>>>(
        static_cast<const uint64_t *>(memory), words, total);
    TRY(cudaMemcpyAsync(sum, total, sizeof *sum, cudaMemcpyDeviceToHost, session.stream));
    TRY(cudaStreamSynchronize(session.stream));
    return nullptr;
}

// By reading: writing would leave dirty lines, for the timed call to write back.
const char *memory_evict_cache()
{
    size_t bytes = caches_to_evict * session.cache_bytes;
    if (!evictor) {
        TRY(cudaMalloc(&evictor, bytes));
        TRY(cudaMemsetAsync(evictor, 0, bytes, session.stream));
    }
    read_all<<<session.full_grid, full_block, 0, session.stream>>>(evictor, bytes / sizeof(uint4),
                                                                   total);
    TRY(cudaGetLastError());
    return nullptr;
}

const char *memory_measure_ceilings(Ceilings *ceilings)
{
    size_t free_bytes = 0;
    size_t all_bytes = 0;
    uint4 *vectors = nullptr;
    TRY(cudaMemGetInfo(&free_bytes, &all_bytes));
    size_t bytes = std::min(ceiling_bytes, free_bytes / 2);
    size_t count = bytes / sizeof(uint4);
    TRY(cudaMalloc(&vectors, bytes));
    auto write = [&](unsigned grid) {
        write_all<<<grid, full_block, 0, session.stream>>>(vectors, count);
    };
    auto read = [&](unsigned grid) {
        read_all<<<grid, full_block, 0, session.stream>>>(vectors, count, total);
    };
    const char *problem = best_rate(bytes, write, &ceilings->gpu.write_bytes_per_s);
    if (!problem)
        problem = best_rate(bytes, read, &ceilings->gpu.read_bytes_per_s);
    cudaFree(vectors);
    return problem;
}
