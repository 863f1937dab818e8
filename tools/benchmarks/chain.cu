// Some hundred microseconds of arithmetic for a million threads, for nvcc and NVRTC alike.
extern "C" __global__ void chain(const float *x, float *y)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = x[i];
#pragma unroll 8
    for (int step = 0; step < 8192; step++)
        value = fmaf(value, 0.9999F, 0.0001F);
    y[i] = value;
}
