#ifndef PAIRS_GPU_CUH
#define PAIRS_GPU_CUH

#include "common/launch.cuh"
#include "pairs.h"

// Calls `action` with the rows and the results, as pointers of their own type.
template <typename Action> const char *with_matrices(const gx_call *call, Action action)
{
    const void *rows = call->buf[BUFFER_ROWS];
    void *results = call->buf[BUFFER_RESULTS];
    if (pairs_type(call->point) == GX_F32)
        return action(static_cast<const float *>(rows), static_cast<float *>(results));
    return action(static_cast<const double *>(rows), static_cast<double *>(results));
}

// Not inlined, so that this rare path takes no registers from the kernels that call it.
template <typename Real>
__device__ __noinline__ Real careful_std(const Real *rows, uint64_t n, uint64_t x, uint64_t y)
{
    return pairs_careful_std(rows, sizeof(Real) == sizeof(float) ? GX_F32 : GX_F64, n, x, y);
}

// The sample standard deviation of a pair's n terms, from their sum and the sum of their squares.
template <typename Real> struct Deviation {
    const Real *rows;
    uint64_t n;
    Real per_term, per_freedom;

    Deviation(const Real *rows, uint64_t n)
        : rows(rows), n(n), per_term(1 / Real(n)), per_freedom(1 / Real(n - 1))
    {
    }

    __device__ Real operator()(uint64_t x, uint64_t y, Real sum, Real squares) const
    {
        Real kept = squares - sum * sum * per_term;
        return kept < Real(PAIRS_LEAST_KEPT) * squares ? careful_std(rows, n, x, y)
                                                       : sqrt(kept * per_freedom);
    }
};

// The sum over a block of whole warps, in its thread 0. All of its threads must call this.
template <unsigned threads, typename Real> __device__ Real block_sum(Real value)
{
    __shared__ Real of_warp[threads / 32];
    for (unsigned distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0U, value, distance);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    for (unsigned warp = 1; threadIdx.x == 0 && warp < threads / 32; warp++)
        value += of_warp[warp];
    __syncthreads();
    return value;
}

const char *pairs_per_pair_accepts(gx_call *call);
const char *pairs_per_pair_run(gx_call *call);
const char *pairs_tiled_accepts(gx_call *call);
const char *pairs_tiled_run(gx_call *call);
const char *pairs_cublas_accepts(gx_call *call);
const char *pairs_cublas_run(gx_call *call);

#endif
