#include <string.h>

enum { CHUNK = 4096 };

// A thread packs a chunk with no branch, and then claims a place for it.
int compact(int n, float limit, const float *x, float *y)
{
    int kept = 0;
#pragma omp parallel for
    for (int first = 0; first < n; first += CHUNK) {
        float packed[CHUNK];
        int end = n - first < CHUNK ? n : first + CHUNK;
        int count = 0;
        int place = 0;
        for (int i = first; i < end; i++) {
            packed[count] = x[i];
            count += x[i] > limit;
        }
#pragma omp atomic capture
        {
            place = kept;
            kept += count;
        }
        memcpy(y + place, packed, count * sizeof *y);
    }
    return kept;
}
