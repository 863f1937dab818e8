# Turns warnings on a target's source into errors, if GPUEXP_WERROR is on.
function(gpuexp_strict target)
  if(GPUEXP_WERROR)
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:C,CXX>:-Werror>
      "$<$<COMPILE_LANGUAGE:CUDA>:SHELL:-Werror all-warnings -Xcompiler=-Wall,-Werror>")
  endif()
endfunction()

# Installs the target in a folder of the prefix, unchanged. To leave room for a change, CMake would end
# the built file's search path with an empty entry, which means the current folder.
function(gpuexp_install target folder)
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} ${ARGN} DESTINATION ${folder})
endfunction()

# A module that is loaded at run time, built as FILE.so in FOLDER.
function(gpuexp_module target folder file)
  add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${file} LIBRARY_OUTPUT_DIRECTORY ${folder})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/runner/include)
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  if(ARGN MATCHES "\\.cu$")
    target_link_libraries(${target} PRIVATE CUDA::cudart)
    # CMake leaves out a folder that nvcc searches by itself, though the loader does not.
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
  endif()
endfunction()

# Workloads are optimised in every build type: a slow baseline would make every speedup false.
set(GPUEXP_KERNEL_FLAGS -O3)

# Builds the calling folder as the workload NAME: the target kernel_NAME from its C files and, given
# an nvcc, kernel_NAME_cuda from its CUDA files.
function(gpuexp_workload name)
  file(GLOB host_sources CONFIGURE_DEPENDS *.c *.cpp)
  file(GLOB cuda_sources CONFIGURE_DEPENDS *.cu)
  set(targets kernel_${name})
  gpuexp_module(kernel_${name} ${PROJECT_BINARY_DIR}/kernels ${name} ${host_sources})
  target_link_libraries(kernel_${name} PRIVATE OpenMP::OpenMP_C m)
  if(GPUEXP_HAS_CUDA AND cuda_sources)
    gpuexp_module(kernel_${name}_cuda ${PROJECT_BINARY_DIR}/kernels ${name}.cuda ${cuda_sources})
    list(APPEND targets kernel_${name}_cuda)
  endif()
  set_property(GLOBAL APPEND PROPERTY GPUEXP_WORKLOAD_TARGETS kernel_${name})
  # All that running this one workload needs.
  add_custom_target(gpuexp_${name})
  add_dependencies(gpuexp_${name} gpuexp ${targets})
  foreach(target ${targets})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/kernels)
    target_compile_options(${target} PRIVATE ${GPUEXP_KERNEL_FLAGS})
    gpuexp_strict(${target})
    gpuexp_install(${target} lib/gpuexp/kernels)
  endforeach()
endfunction()
