// Each cell becomes the mean of itself and its four neighbours. Past the edge, the edge repeats.
#include <stddef.h>

void stencil(int n, const float *restrict in, float *restrict out)
{
#pragma omp parallel for
    for (int y = 0; y < n; y++) {
        const float *row = in + (size_t)y * n;
        const float *above = y > 0 ? row - n : row;
        const float *below = y < n - 1 ? row + n : row;
        float *result = out + (size_t)y * n;
        int last = n - 1;
        for (int x = 1; x < last; x++)
            result[x] = 0.2F * (row[x] + row[x - 1] + row[x + 1] + above[x] + below[x]);
        result[0] = 0.2F * (2 * row[0] + row[last > 0] + above[0] + below[0]);
        result[last] = 0.2F * (2 * row[last] + row[last - (last > 0)] + above[last] + below[last]);
    }
}
