// A GPU, as a device back end describes it. Plain C, for the back ends to include.
#ifndef RECORD_GPU_H
#define RECORD_GPU_H

#include <math.h>
#include <stdint.h>

typedef struct {
    const char *name; // NULL when there is none
    const char *capability, *driver, *runtime;
    uint64_t memory_bytes, free_bytes, cache_bytes;
    uint32_t multiprocessors;
    uint32_t max_threads, max_block[3], max_grid[3];
} Gpu;

// NaN where it was not measured. A copy counts the bytes read and the bytes written.
typedef struct {
    double gpu_read_bytes_per_s, gpu_write_bytes_per_s;
    double cpu_read_bytes_per_s, cpu_write_bytes_per_s, cpu_copy_bytes_per_s;
} Ceilings;

#define NO_CEILINGS ((Ceilings){NAN, NAN, NAN, NAN, NAN})

#endif
