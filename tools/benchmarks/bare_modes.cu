// y = 2x, and each mode as a bare loop. As teardowns, these follow gpuexp's own samples at once.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <vector>

__global__ void twice(long n, const float *x, float *y)
{
    long i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = 2 * x[i];
}

namespace
{

struct Bench {
    long n, calls;
    size_t bytes;
    float *x, *y, *host_x, *host_y;
    cudaStream_t stream, up, down;
    cudaEvent_t event;

    Bench(long n, long calls) : n(n), calls(calls), bytes(n * sizeof(float))
    {
        cudaMalloc(&x, calls * bytes);
        cudaMalloc(&y, calls * bytes);
        cudaMallocHost(&host_x, bytes);
        cudaMallocHost(&host_y, calls * bytes);
        std::fill(host_x, host_x + n, 1.0F);
        cudaMemcpy(x, host_x, bytes, cudaMemcpyHostToDevice);
        cudaStreamCreate(&stream);
        cudaStreamCreateWithFlags(&up, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&down, cudaStreamNonBlocking);
        cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    }

    ~Bench()
    {
        for (cudaStream_t each : {stream, up, down})
            cudaStreamDestroy(each);
        cudaEventDestroy(event);
        cudaFree(x);
        cudaFree(y);
        cudaFreeHost(host_x);
        cudaFreeHost(host_y);
    }

    void launch(const float *from, float *to) const
    {
        twice<<<(n + 255) / 256, 256, 0, stream>>>(n, from, to);
    }

    void queue() const
    {
        for (long call = 0; call < calls; call++)
            launch(x, y + call * n);
    }

    void follow(cudaStream_t follower, cudaStream_t leader) const
    {
        cudaEventRecord(event, leader);
        cudaStreamWaitEvent(follower, event);
    }

    void report(const std::function<void()> &burst) const
    {
        std::vector<double> times_s(15);
        for (int pass = 0; pass < 2; pass++) // the first warms up
            for (double &time_s : times_s) {
                auto began = std::chrono::steady_clock::now();
                burst();
                cudaDeviceSynchronize();
                time_s =
                    std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
            }
        std::sort(times_s.begin(), times_s.end());
        printf("bare loop at %ld: %g\n", n, times_s[times_s.size() / 2] / calls);
    }
};

} // namespace

void bare_queued(long n, long calls)
{
    Bench bench(n, calls);
    bench.report([&] { bench.queue(); });
}

void bare_graph(long n, long calls)
{
    Bench bench(n, calls);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(bench.stream, cudaStreamCaptureModeGlobal);
    bench.queue();
    cudaStreamEndCapture(bench.stream, &graph);
    cudaGraphInstantiateWithFlags(&executable, graph, 0);
    bench.report([&] { cudaGraphLaunch(executable, bench.stream); });
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
}

void bare_overlapped(long n, long calls)
{
    Bench b(n, calls);
    b.report([&] {
        for (long at = 0; at < calls * n; at += n) {
            cudaMemcpyAsync(b.x + at, b.host_x, b.bytes, cudaMemcpyHostToDevice, b.up);
            b.follow(b.stream, b.up);
            b.launch(b.x + at, b.y + at);
            b.follow(b.down, b.stream);
            cudaMemcpyAsync(b.host_y + at, b.y + at, b.bytes, cudaMemcpyDeviceToHost, b.down);
        }
    });
}

void bare_mapped(long n, long)
{
    Bench bench(n, 1);
    bench.report([&] { bench.launch(bench.host_x, bench.host_y); });
}
