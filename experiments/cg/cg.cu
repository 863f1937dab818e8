// The sums stay on the GPU. The host reads one in each iteration, to know when to stop.
#include <cub/block/block_reduce.cuh>

constexpr int threads = 256;
constexpr int max_iterations = 1000;

struct Sums {
    double curvature, squares;
};

__device__ void add_to(double *total, double own)
{
    using Reduce = cub::BlockReduce<double, threads>;
    __shared__ Reduce::TempStorage storage;
    double sum = Reduce(storage).Sum(own);
    if (threadIdx.x == 0)
        atomicAdd(total, sum);
}

__global__ void begin(int n, const double *b, double *x, double *r, double *p, Sums *sums)
{
    int i = blockIdx.x * threads + threadIdx.x;
    if (i < n) {
        x[i] = 0;
        r[i] = p[i] = b[i];
    }
    add_to(&sums->squares, i < n ? b[i] * b[i] : 0);
}

__global__ void multiply(int n, const int *columns, const double *values, const double *p,
                         double *q, Sums *sums)
{
    int i = blockIdx.x * threads + threadIdx.x;
    double sum = 0;
    if (i < n) {
        for (size_t k = i; k < 5 * static_cast<size_t>(n); k += n)
            sum += values[k] * p[columns[k]];
        q[i] = sum;
    }
    add_to(&sums->curvature, i < n ? p[i] * sum : 0);
}

__global__ void advance(int n, double squares, const double *p, const double *q, double *x,
                        double *r, Sums *sums)
{
    int i = blockIdx.x * threads + threadIdx.x;
    double step = squares / sums->curvature;
    if (i < n) {
        x[i] += step * p[i];
        r[i] -= step * q[i];
    }
    add_to(&sums->squares, i < n ? r[i] * r[i] : 0);
}

__global__ void turn(int n, double squares, const double *r, double *p, const Sums *sums)
{
    int i = blockIdx.x * threads + threadIdx.x;
    if (i < n)
        p[i] = r[i] + sums->squares / squares * p[i];
}

static double read_squares(const Sums *sums)
{
    double squares = 0;
    cudaMemcpy(&squares, &sums->squares, sizeof squares, cudaMemcpyDeviceToHost);
    return squares;
}

int solve(int n, double goal, const int *columns, const double *values, const double *b, double *x,
          double *work)
{
    double *r = work, *p = r + n, *q = p + n;
    auto *sums = reinterpret_cast<Sums *>(q + n);
    int blocks = (n + threads - 1) / threads;
    cudaMemsetAsync(sums, 0, sizeof *sums);
    begin<<<blocks, threads>>>(n, b, x, r, p, sums);
    double squares = read_squares(sums);
    double enough = goal * goal * squares;
    int iterations = 0;
    for (; squares > enough && iterations < max_iterations; iterations++) {
        cudaMemsetAsync(sums, 0, sizeof *sums);
        multiply<<<blocks, threads>>>(n, columns, values, p, q, sums);
        advance<<<blocks, threads>>>(n, squares, p, q, x, r, sums);
        turn<<<blocks, threads>>>(n, squares, r, p, sums);
        squares = read_squares(sums);
    }
    return iterations;
}
