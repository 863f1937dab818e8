include(../common/OpenBlas.cmake)
gpuexp_blas_workload(gemm)
