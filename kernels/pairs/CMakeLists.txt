include(../common/OpenBlas.cmake)
gpuexp_blas_workload(pairs)
if(TARGET kernel_pairs)
  # These let square roots be vectorised, and change no result.
  target_compile_options(kernel_pairs PRIVATE -fno-math-errno -fno-trapping-math)
endif()
