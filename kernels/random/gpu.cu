// The table of GPU variants.
#include "gpu.cuh"

static const gx_variant variants[] = {
    {"philox", "cuRAND's Philox4x32-10", GX_GPU, 0, random_curand_accepts, random_philox_setup,
     random_curand_run, random_curand_teardown},
    {"xorwow", "cuRAND's default generator", GX_GPU, 0, random_curand_accepts, random_xorwow_setup,
     random_curand_run, random_curand_teardown},
    {"tuned", "Philox4x32-10 and the transform in one kernel; f32 normals use fast intrinsics",
     GX_GPU, GX_BLOCK | GX_GRID, random_kernel_accepts, nullptr, random_kernel_run},
    {"per-element", "pitfall: the host draws each number, and copies it to the GPU on its own",
     GX_GPU, GX_ONLY_WHEN_NAMED, random_per_element_accepts, nullptr, random_per_element_run},
    {},
};

GX_MODULE("random", nullptr, variants, random_curand_version);
