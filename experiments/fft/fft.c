#include <fftw3.h>

static fftwf_plan plan;

// Planning overwrites its arrays, so it gets two of its own.
void make_plan(int batch, int points, int threads)
{
    fftwf_init_threads();
    fftwf_plan_with_nthreads(threads);
    fftwf_complex *from = fftwf_alloc_complex((size_t)batch * points);
    fftwf_complex *to = fftwf_alloc_complex((size_t)batch * points);
    plan = fftwf_plan_many_dft(1, &points, batch, from, NULL, 1, points, to, NULL, 1, points,
                               FFTW_FORWARD, FFTW_MEASURE);
    fftwf_free(from);
    fftwf_free(to);
}

void transform(fftwf_complex *x, fftwf_complex *y)
{
    fftwf_execute_dft(plan, x, y);
}

void free_plan(void)
{
    fftwf_destroy_plan(plan);
}
