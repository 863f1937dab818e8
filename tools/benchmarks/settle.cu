// The loop settles on x + 1, so more steps change only the time.
__global__ void settle(int n, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float half = (x[min(i, n - 1)] + 1) / 2, value = 0;
    for (int step = 0; step < STEPS; step++)
        value = value / 2 + half;
    if (i < n)
        y[i] = value;
}
