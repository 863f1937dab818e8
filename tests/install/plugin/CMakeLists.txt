# A user's project, which knows gpuexp only as it is installed.
cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES C)
find_package(gpuexp 0.1 REQUIRED)

set(sources doubled.c)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
  list(APPEND sources doubled.cu)
endif()
gpuexp_add_plugin(doubled ${sources})
add_custom_target(describe COMMAND gpuexp::gpuexp list $<TARGET_FILE:doubled> VERBATIM)
