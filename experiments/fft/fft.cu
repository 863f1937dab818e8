#include <cufft.h>

static cufftHandle plan;

void make_plan(int batch, int points, cudaStream_t stream)
{
    cufftPlanMany(&plan, 1, &points, nullptr, 1, points, nullptr, 1, points, CUFFT_C2C, batch);
    cufftSetStream(plan, stream);
}

void transform(cufftComplex *x, cufftComplex *y)
{
    cufftExecC2C(plan, x, y, CUFFT_FORWARD);
}

void free_plan()
{
    cufftDestroy(plan);
}
