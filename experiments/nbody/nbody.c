#include <math.h>

struct Body {
    float x, y, z, mass;
};

enum { LANES = 16 };

// A vector's lanes are bodies that are pulled, so that no lane has to gather from the structs.
void accelerate(int n, float softening, const struct Body *bodies, float (*accelerations)[3])
{
#pragma omp parallel for
    for (int first = 0; first < n; first += LANES) {
        int count = n - first < LANES ? n - first : LANES;
        float x[LANES] = {0}, y[LANES] = {0}, z[LANES] = {0};
        float ax[LANES] = {0}, ay[LANES] = {0}, az[LANES] = {0};
        for (int i = 0; i < count; i++) {
            x[i] = bodies[first + i].x;
            y[i] = bodies[first + i].y;
            z[i] = bodies[first + i].z;
        }
        for (int j = 0; j < n; j++) {
            struct Body other = bodies[j];
#pragma omp simd
            for (int i = 0; i < LANES; i++) {
                float dx = other.x - x[i], dy = other.y - y[i], dz = other.z - z[i];
                float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + softening);
                float pull = other.mass * inverse * inverse * inverse;
                ax[i] += pull * dx;
                ay[i] += pull * dy;
                az[i] += pull * dz;
            }
        }
        for (int i = 0; i < count; i++) {
            accelerations[first + i][0] = ax[i];
            accelerations[first + i][1] = ay[i];
            accelerations[first + i][2] = az[i];
        }
    }
}
