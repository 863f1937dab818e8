// CPU functions for the public programs that have none to call.
#include <math.h>

void add(const float *a, const float *b, float *c, int n)
{
    for (int i = 0; i < n; i++)
        c[i] = a[i] + b[i];
}

void multiply(float *c, const float *a, const float *b, int inner, int width)
{
    for (int row = 0; row < width; row++)
        for (int column = 0; column < width; column++) {
            float sum = 0;
            for (int k = 0; k < inner; k++)
                sum += a[row * inner + k] * b[k * width + column];
            c[row * width + column] = sum;
        }
}

void move_bodies(float (*next)[4], const float (*now)[4], float (*speeds)[4], int n, float step,
                 float softening)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            float square = softening;
            for (int axis = 0; axis < 3; axis++)
                square += (now[j][axis] - now[i][axis]) * (now[j][axis] - now[i][axis]);
            for (int axis = 0; axis < 3; axis++)
                speeds[i][axis] +=
                    step * now[j][3] * (now[j][axis] - now[i][axis]) / (square * sqrtf(square));
        }
        for (int axis = 0; axis < 4; axis++)
            next[i][axis] = now[i][axis] + (axis < 3 ? step * speeds[i][axis] : 0);
    }
}

static int inside(int index, int n)
{
    return index < 0 ? 0 : index < n ? index : n - 1;
}

// With every resistance 1, and air at 80.
void conduct(const float *power, const float *now, float *next, int n, float step)
{
    for (int row = 0; row < n; row++)
        for (int column = 0; column < n; column++) {
            int at = row * n + column;
            float around =
                now[inside(row - 1, n) * n + column] + now[inside(row + 1, n) * n + column] +
                now[row * n + inside(column - 1, n)] + now[row * n + inside(column + 1, n)];
            next[at] = now[at] + step * (power[at] + around + 80 - 5 * now[at]);
        }
}

void descend(const int *wall, const int *above, int *below, int n)
{
    for (int i = 0; i < n; i++) {
        int least = above[i];
        for (int j = inside(i - 1, n); j <= inside(i + 1, n); j++)
            least = above[j] < least ? above[j] : least;
        below[i] = least + wall[i];
    }
}
