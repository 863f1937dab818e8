# Without a vectorised sort the CPU baseline would be weak, and every speedup false.
pkg_check_modules(HIGHWAY IMPORTED_TARGET libhwy-contrib>=1.0 libhwy)
if(NOT HIGHWAY_FOUND)
  message(WARNING "Building without the sort workload: it needs Highway (libhwy-dev)")
  return()
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
gpuexp_workload(sort)
target_link_libraries(kernel_sort PRIVATE PkgConfig::HIGHWAY)
