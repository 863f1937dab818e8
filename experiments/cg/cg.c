enum { MAX_ITERATIONS = 1000 };

int solve(int n, double goal, const int (*columns)[n], const double (*values)[n], const double *b,
          double *x, double *work)
{
    double *restrict r = work, *restrict p = r + n, *restrict q = p + n;
    double squares = 0;
#pragma omp parallel for simd reduction(+ : squares)
    for (int i = 0; i < n; i++) {
        x[i] = 0;
        r[i] = p[i] = b[i];
        squares += b[i] * b[i];
    }
    double enough = goal * goal * squares;
    int iterations = 0;
    for (; squares > enough && iterations < MAX_ITERATIONS; iterations++) {
        double curvature = 0;
        double next = 0;
#pragma omp parallel
        {
#pragma omp for simd reduction(+ : curvature)
            for (int i = 0; i < n; i++) {
                double sum = 0;
                for (int k = 0; k < 5; k++)
                    sum += values[k][i] * p[columns[k][i]];
                q[i] = sum;
                curvature += p[i] * sum;
            }
            double step = squares / curvature;
#pragma omp for simd reduction(+ : next)
            for (int i = 0; i < n; i++) {
                x[i] += step * p[i];
                r[i] -= step * q[i];
                next += r[i] * r[i];
            }
            double kept = next / squares;
#pragma omp for simd nowait
            for (int i = 0; i < n; i++)
                p[i] = r[i] + kept * p[i];
        }
        squares = next;
    }
    return iterations;
}
