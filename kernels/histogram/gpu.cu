// The table of GPU variants.
#include "gpu.cuh"

static const gx_variant variants[] = {
    {"cub", "CUB's HistogramEven with 32-bit counters, widened afterwards", GX_GPU, 0,
     histogram_cub_accepts, nullptr, histogram_cub_run},
    {"cub64", "pitfall: CUB with 64-bit counters, which shared memory cannot add natively", GX_GPU,
     GX_ONLY_WHEN_NAMED, histogram_cub64_accepts, nullptr, histogram_cub64_run},
    {"tuned", "bins in shared memory, with a copy for each lane where they fit", GX_GPU,
     GX_BLOCK | GX_GRID, histogram_kernel_accepts, histogram_kernel_setup, histogram_kernel_run,
     histogram_kernel_teardown},
    {},
};

GX_MODULE("histogram", nullptr, variants, cub_version);
