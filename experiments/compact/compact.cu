// The compiler merges a warp's additions into one.
__global__ void keep(int n, float limit, const float *x, float *y, int *kept)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] > limit)
        y[atomicAdd(kept, 1)] = x[i];
}

void compact(int n, float limit, const float *x, float *y, int *kept, int block_size,
             cudaStream_t stream)
{
    cudaMemsetAsync(kept, 0, sizeof *kept, stream);
    keep<<<(n + block_size - 1) / block_size, block_size, 0, stream>>>(n, limit, x, y, kept);
}
