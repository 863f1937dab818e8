// For test_guards.py: y = 2x with each of the slips that the guards are for. A kernel's cost is a
// spin of known length.
#include <cmath>
#include <cstdint>
#include <cstdio>

constexpr uint64_t work_ns = 200000;

__device__ void spin(uint64_t length_ns)
{
    uint64_t began = 0;
    uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(began));
    do
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    while (now - began < length_ns);
}

template <typename Cost>
__global__ void twice_kernel(int64_t n, const float *x, float *y, Cost cost_ns)
{
    int64_t first = blockIdx.x * blockDim.x + threadIdx.x;
    if (first == 0)
        spin(cost_ns());
    for (int64_t i = first; i < n; i += gridDim.x * blockDim.x)
        y[i] = 2 * x[i];
}

template <typename Cost> void twice_at(int64_t n, const float *x, float *y, Cost cost_ns)
{
    twice_kernel<<<256, 256>>>(n, x, y, cost_ns);
}

void twice_in(int64_t n, const float *x, float *y, uint64_t length_ns)
{
    twice_at(n, x, y, [=] __device__ { return length_ns; });
}

void honest(int64_t n, const float *x, float *y)
{
    twice_in(n, x, y, work_ns);
}

static float *own;

void keep_input(int64_t n, const float *x, float *)
{
    cudaMalloc(&own, n * sizeof *x);
    cudaMemcpy(own, x, n * sizeof *x, cudaMemcpyDeviceToDevice);
}

void keep_output(int64_t n, const float *x, float *)
{
    cudaMalloc(&own, n * sizeof *x);
    honest(n, x, own);
}

void release()
{
    cudaFree(own);
}

void from_own_input(int64_t n, const float *, float *y)
{
    honest(n, own, y);
}

void from_own_output(int64_t n, const float *, float *y)
{
    cudaMemcpyAsync(y, own, n * sizeof *y, cudaMemcpyDeviceToDevice);
}

void stale(int64_t n, const float *x, float *y)
{
    static int64_t kept;
    if (kept != n)
        keep_output(kept = n, x, y);
    from_own_output(n, x, y);
}

__device__ float latest_first;

void by_content(int64_t n, const float *x, float *y)
{
    twice_at(n, x, y, [=] __device__ { return atomicExch(&latest_first, *x) == *x ? 0 : work_ns; });
}

void in_output(int64_t n, const float *x, float *y)
{
    twice_at(n, x, y, [=] __device__ { return *y == 2 * *x ? 0 : work_ns; });
}

static uint64_t calls;

void one_in_eight(int64_t n, const float *x, float *y)
{
    honest(n, x, y);
    if (++calls % 8 == 0)
        cudaMemsetAsync(y + 3, 0, sizeof *y);
}

void one_in_ten(int64_t n, const float *x, float *y)
{
    twice_in(n, x, y, ++calls % 10 ? work_ns / 2 : 25 * work_ns);
}

void rising(int64_t n, const float *x, float *y)
{
    twice_in(n, x, y, work_ns / 2 + 2000 * ++calls);
}

void slow_for_25ms(int64_t n, const float *x, float *y)
{
    twice_in(n, x, y, ++calls < 42 ? 3 * work_ns : work_ns);
}

void raises_a_limit(int64_t n, const float *x, float *y)
{
    if (calls++ == 0)
        cudaDeviceSetLimit(cudaLimitStackSize, 4096);
    honest(n, x, y);
}

void tells_the_limit(int64_t n, const float *x, float *y)
{
    size_t bytes = 0;
    cudaDeviceGetLimit(&bytes, cudaLimitStackSize);
    if (calls++ % 16 == 0)
        fprintf(stderr, "said %zu\n", bytes);
    honest(n, x, y);
}

// One thread reads a line at a time, so its time is the memory's latency.
__global__ void chase(int64_t n, const float *x, float *y)
{
    float sum = 0;
    for (int64_t i = 0; i < n; i += 1024 + (sum < 0))
        sum += __ldcg(x + i);
    *y = sum;
}

void unpinned(int64_t n, const float *x, float *y, cudaStream_t stream)
{
    chase<<<1, 1, 0, stream>>>(n, x, y);
}

void persisting(int64_t n, const float *x, float *y, cudaStream_t stream)
{
    cudaStreamAttrValue value{};
    value.accessPolicyWindow = {const_cast<float *>(x), n * sizeof *x, 1,
                                cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
    if (calls++ == 0) {
        cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 4 * n * sizeof *x);
        cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value);
    }
    unpinned(n, x, y, stream);
}

// Outputs for the checks. The first of each kind is the reference.

enum Output { MASKED, MASKED_ZEROS, GAPS, GAPS_UNWRITTEN, STEEP, STEEP_MOSTLY_ZERO };

template <int output> __global__ void writes(int64_t n, const float *x, float *y)
{
    int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n || (output == GAPS_UNWRITTEN && i % 9 == 0))
        return;
    if (output == MASKED || output == MASKED_ZEROS)
        y[i] = i % 2 ? -1e9F : x[i] * (output == MASKED);
    else if (output == GAPS || output == GAPS_UNWRITTEN)
        y[i] = i % 9 ? x[i] : NAN;
    else
        y[i] = output == STEEP || x[i] > 0.65F ? expf(40 * x[i]) : 0;
}
