// y = 2x on the host, from GPU memory, through the driver's own interface.
#include <stddef.h>
#include <stdint.h>

int cuMemcpyDtoH_v2(void *to, uint64_t from, size_t bytes);
int cuMemcpyHtoD_v2(uint64_t to, const void *from, size_t bytes);

void by_driver(long n, const float *x, float *y)
{
    static float host[1 << 16];
    cuMemcpyDtoH_v2(host, (uintptr_t)x, (size_t)n * sizeof *x);
    for (long i = 0; i < n; i++)
        host[i] *= 2;
    cuMemcpyHtoD_v2((uintptr_t)y, host, (size_t)n * sizeof *x);
}
