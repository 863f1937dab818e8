// The table of GPU variants.
#include "common/cublas.cuh"
#include "gpu.cuh"

static const gx_variant variants[] = {
    {"per-pair", "pitfall: a launch and a read-back for each pair", GX_GPU, GX_ONLY_WHEN_NAMED,
     pairs_per_pair_accepts, nullptr, pairs_per_pair_run},
    {"tiled", "a block for each tile of pairs, which shares their rows", GX_GPU, 0,
     pairs_tiled_accepts, nullptr, pairs_tiled_run},
    {"cublas", "std as two cuBLAS products, of x^2 with y and of x^4 with y^2", GX_GPU, 0,
     pairs_cublas_accepts, cublas_setup<pairs_type>, pairs_cublas_run, cublas_teardown},
    {},
};

GX_MODULE("pairs", nullptr, variants, cublas_version);
