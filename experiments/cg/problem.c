#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Heat flow on a square mesh, with a random loss at each point. Each row has five entries, and its
// diagonal outweighs the rest, so the matrix is positive definite. gpuexp has seeded drand48.
void make_matrix(int n, int (*columns)[n], double (*values)[n])
{
    int side = (int)sqrt(n);
    const int steps[] = {-side, -1, 1, side};
    for (int i = 0; i < n; i++) {
        columns[0][i] = i;
        values[0][i] = 4.1 + drand48();
        for (int k = 0; k < 4; k++) {
            int is_inside = i + steps[k] >= 0 && i + steps[k] < n;
            columns[k + 1][i] = is_inside ? i + steps[k] : i;
            values[k + 1][i] = is_inside ? -1 : 0;
        }
    }
}

// A solver's own residual drifts from the true one by rounding, so it is allowed a little more.
const char *check_residual(int n, double goal, const int (*columns)[n], const double (*values)[n],
                           const double *b, const double *x)
{
    static char reason[80];
    double wrong = 0;
    double whole = 0;
    for (int i = 0; i < n; i++) {
        double left = b[i];
        for (int k = 0; k < 5; k++)
            left -= values[k][i] * x[columns[k][i]];
        wrong += left * left;
        whole += b[i] * b[i];
    }
    if (sqrt(wrong / whole) <= 1.01 * goal)
        return NULL;
    snprintf(reason, sizeof reason, "the residual is %.2g of b, and the goal is %.2g",
             sqrt(wrong / whole), goal);
    return reason;
}
