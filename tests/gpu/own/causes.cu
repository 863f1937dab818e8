// y = 2x, each time slow for another reason.
#include <chrono>
#include <vector>

__global__ void twice(long n, const float *x, float *y)
{
    for (long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] = 2 * x[i];
}

static void launch(long n, const float *x, float *y, cudaStream_t stream)
{
    twice<<<(n + 255) / 256, 256, 0, stream>>>(n, x, y);
}

void plain(long n, const float *x, float *y, cudaStream_t stream)
{
    launch(n, x, y, stream);
}

void on_default_stream(long n, const float *x, float *y, cudaStream_t)
{
    launch(n, x, y, nullptr);
}

void exits_at_an_error(long n, const float *x, float *y, cudaStream_t)
{
    launch(n, x, y, nullptr);
    if (cudaGetLastError() != cudaSuccess)
        exit(1);
}

void in_slices(long n, const float *x, float *y, cudaStream_t stream)
{
    for (long at = 0; at < n; at += n / 128)
        launch(n / 128, x + at, y + at, stream);
}

void waits_for_each(long n, const float *x, float *y, cudaStream_t stream)
{
    for (long at = 0; at < n; at += n / 64) {
        launch(n / 64, x + at, y + at, stream);
        cudaStreamSynchronize(stream);
    }
}

void round_trip(long n, const float *x, float *y, cudaStream_t)
{
    static std::vector<float> host;
    host.resize(n);
    cudaMemcpy(host.data(), x, n * sizeof *x, cudaMemcpyDeviceToHost);
    cudaMemcpy(y, host.data(), n * sizeof *x, cudaMemcpyHostToDevice);
    launch(n, y, y, nullptr);
}

void allocates(long n, const float *x, float *y, cudaStream_t stream)
{
    void *workspace = nullptr;
    cudaMalloc(&workspace, 64 << 20);
    launch(n, x, y, stream);
    cudaFree(workspace);
}

void one_thread(long n, const float *x, float *y, cudaStream_t stream)
{
    twice<<<1, 1, 0, stream>>>(n, x, y);
}

void dawdles(long n, const float *x, float *y, cudaStream_t stream)
{
    launch(n / 2, x, y, stream);
    auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
    while (std::chrono::steady_clock::now() < until) {
    }
    launch(n / 2, x + n / 2, y + n / 2, stream);
}

__global__ void twice_at_length(const float *x, float *y, float one)
{
    long i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = x[i];
    for (int step = 0; step < 50000; step++)
        value *= one;
    y[i] = 2 * value;
}

void labours(long n, const float *x, float *y, cudaStream_t stream)
{
    twice_at_length<<<n / 256, 256, 0, stream>>>(x, y, 1);
}
