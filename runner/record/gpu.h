// A GPU, as a device back end describes it. Plain C, for the back ends to include.
#ifndef RECORD_GPU_H
#define RECORD_GPU_H

#include <stdint.h>

typedef struct {
    const char *name; // NULL when there is none
    const char *capability, *driver, *runtime;
    uint64_t memory_bytes, free_bytes, cache_bytes;
    uint32_t multiprocessors;
    uint32_t max_threads, max_block[3], max_grid[3];
    const char *pci_address;
    uint32_t is_integrated; // its memory is the host's
    uint32_t is_exclusive;  // only one process at a time may use it
} Gpu;

#endif
