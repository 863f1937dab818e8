// The loop settles on x + 1, so more steps change only the time.
#ifndef STEPS
#define STEPS 400
#endif

void settle(int n, const float *x, float *y)
{
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        float half = (x[i] + 1) / 2;
        float value = 0;
        for (int step = 0; step < STEPS; step++)
            value = value / 2 + half;
        y[i] = value;
    }
}
