gpuexp_workload(random)
# Otherwise a square root is followed by a test for setting errno, and stays scalar.
target_compile_options(kernel_random PRIVATE -fno-math-errno)

if(GPUEXP_HAS_CUDA)
  target_link_libraries(kernel_random_cuda PRIVATE CUDA::curand)
endif()

if(GPUEXP_HAS_CUDA AND GPUEXP_TESTS)
  add_executable(random_probe test/probe.cu)
  set_target_properties(random_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(random_probe PRIVATE .)
  gpuexp_strict(random_probe)
  add_dependencies(gpuexp_random random_probe)
endif()
