// A block copies its cells and their border to shared memory, and each thread does TILE rows.

__global__ void stencil(int n, const float *__restrict__ in, float *__restrict__ out)
{
    extern __shared__ float cells[];
    int width = blockDim.x + 2;
    int height = blockDim.y * TILE + 2;
    int left = blockIdx.x * blockDim.x;
    int top = blockIdx.y * blockDim.y * TILE;
    for (int y = threadIdx.y; y < height; y += blockDim.y) {
        const float *row = in + static_cast<size_t>(min(max(top + y - 1, 0), n - 1)) * n;
        for (int x = threadIdx.x; x < width; x += blockDim.x)
            cells[y * width + x] = row[min(max(left + x - 1, 0), n - 1)];
    }
    __syncthreads();
    int x = left + threadIdx.x;
#pragma unroll
    for (int i = 0; i < TILE; i++) {
        int y = threadIdx.y * TILE + i;
        const float *cell = cells + (y + 1) * width + threadIdx.x + 1;
        if (x < n && top + y < n)
            out[static_cast<size_t>(top + y) * n + x] =
                0.2F * (cell[0] + cell[-1] + cell[1] + cell[-width] + cell[width]);
    }
}
