// A block works on a tile of pairs, so that what it reads of a row serves many of them. For std,
// slices of the tile's rows pass through shared memory, and each thread keeps the two sums of
// several pairs in registers. For sum-diff, each row is summed once beforehand.
#include "gpu.cuh"

namespace
{

constexpr unsigned side = 16; // a std block is side x side threads, and a slice is as wide
constexpr unsigned square_block = side * side;
constexpr unsigned line_block = 256;
constexpr unsigned subtracted_rows = 16;

// A thread's share of a slice: one column of every side-th row. Zeros beyond the edge add nothing.
template <unsigned reach, typename Real>
__device__ void load_slice(const Real *rows, uint64_t n, uint64_t first_row, uint64_t first_column,
                           Real (&values)[reach])
{
    uint64_t column = first_column + threadIdx.x;
#pragma unroll
    for (unsigned i = 0; i < reach; i++) {
        uint64_t row = first_row + i * side + threadIdx.y;
        values[i] = row < n && column < n ? rows[row * n + column] : 0;
    }
}

// Each thread has reach x reach pairs. The bounds leave it registers enough not to spill.
template <unsigned reach, typename Real>
__global__ void __launch_bounds__(square_block, 8 / sizeof(Real))
    std_tiles(const Real *__restrict__ rows, uint64_t n, Deviation<Real> deviation,
              Real *__restrict__ results)
{
    constexpr unsigned tile = reach * side;
    constexpr unsigned padded = tile + 8 / sizeof(Real); // a warp's stores then meet in no bank
    __shared__ Real x_squared[side][padded];
    __shared__ Real y_plain[side][padded];
    uint64_t first_x = uint64_t{blockIdx.y} * tile;
    uint64_t first_y = uint64_t{blockIdx.x} * tile;
    Real sums[reach][reach] = {};
    Real squares[reach][reach] = {};
    Real next_x[reach];
    Real next_y[reach];
    load_slice(rows, n, first_x, 0, next_x);
    load_slice(rows, n, first_y, 0, next_y);
    for (uint64_t slice = 0; slice < n; slice += side) {
#pragma unroll
        for (unsigned i = 0; i < reach; i++) {
            x_squared[threadIdx.x][i * side + threadIdx.y] = next_x[i] * next_x[i];
            y_plain[threadIdx.x][i * side + threadIdx.y] = next_y[i];
        }
        __syncthreads();
        // The next slice arrives while this one is used.
        load_slice(rows, n, first_x, slice + side, next_x);
        load_slice(rows, n, first_y, slice + side, next_y);
#pragma unroll
        for (unsigned column = 0; column < side; column++)
#pragma unroll
            for (unsigned i = 0; i < reach; i++)
#pragma unroll
                for (unsigned j = 0; j < reach; j++) {
                    Real xx = x_squared[column][i * side + threadIdx.y];
                    Real y = y_plain[column][j * side + threadIdx.x];
                    sums[i][j] += xx * y;
                    squares[i][j] += (xx * xx) * (y * y);
                }
        __syncthreads();
    }
#pragma unroll
    for (unsigned i = 0; i < reach; i++)
#pragma unroll
        for (unsigned j = 0; j < reach; j++) {
            uint64_t x = first_x + i * side + threadIdx.y;
            uint64_t y = first_y + j * side + threadIdx.x;
            if (x < n && y < n)
                results[x * n + y] = x == y ? 0 : deviation(x, y, sums[i][j], squares[i][j]);
        }
}

template <typename Real>
__global__ void sum_rows(const Real *__restrict__ rows, uint64_t n, Real *__restrict__ sums)
{
    constexpr unsigned in_flight = 8;
    const Real *row = rows + blockIdx.x * n;
    Real sum = 0;
    for (uint64_t at = threadIdx.x; at < n; at += in_flight * line_block) {
        Real values[in_flight];
#pragma unroll
        for (unsigned i = 0; i < in_flight; i++)
            values[i] = at + i * line_block < n ? row[at + i * line_block] : 0;
#pragma unroll
        for (unsigned i = 0; i < in_flight; i++)
            sum += values[i];
    }
    sum = block_sum<line_block>(sum);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

// The diagonal comes out as zero by itself.
template <typename Real>
__global__ void subtract_sums(const Real *__restrict__ sums, uint64_t n, Real *__restrict__ results)
{
    uint64_t first_x = uint64_t{blockIdx.y} * subtracted_rows;
    uint64_t y = uint64_t{blockIdx.x} * line_block + threadIdx.x;
    if (y >= n)
        return;
    Real sum_y = sums[y];
#pragma unroll
    for (unsigned i = 0; i < subtracted_rows; i++)
        if (first_x + i < n)
            results[(first_x + i) * n + y] = sums[first_x + i] - sum_y;
}

// Wider tiles read less, but a small matrix has too few of them to keep the GPU busy.
template <unsigned reach, typename Real>
void launch_std(const gx_call *call, const Real *rows, Real *results)
{
    constexpr unsigned enough_tiles_across = 14;
    uint64_t n = call->point->size;
    unsigned across = divide_up(n, reach * side);
    if constexpr (reach > 1)
        if (across < enough_tiles_across)
            return launch_std<reach / 2>(call, rows, results);
    std_tiles<reach><<<dim3(across, across), dim3(side, side), 0, stream_of(call)>>>(
        rows, n, Deviation<Real>(rows, n), results);
}

template <typename Real> void launch_sum_diff(const gx_call *call, const Real *rows, Real *results)
{
    uint64_t n = call->point->size;
    auto *sums = static_cast<Real *>(call->scratch);
    dim3 tiles(divide_up(n, line_block), divide_up(n, subtracted_rows));
    sum_rows<<<n, line_block, 0, stream_of(call)>>>(rows, n, sums);
    subtract_sums<<<tiles, line_block, 0, stream_of(call)>>>(sums, n, results);
}

} // namespace

const char *pairs_tiled_accepts(gx_call *call)
{
    call->scratch_bytes = pairs_is_std(call->point) ? 0 : pairs_row_bytes(call->point);
    return nullptr;
}

const char *pairs_tiled_run(gx_call *call)
{
    return with_matrices(call, [&](auto rows, auto results) {
        if (pairs_is_std(call->point))
            launch_std<4>(call, rows, results);
        else
            launch_sum_diff(call, rows, results);
        return reason_of(cudaGetLastError());
    });
}
