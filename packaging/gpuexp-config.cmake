# gpuexp::header, which has gpuexp.h, and gpuexp::gpuexp, the program.
include("${CMAKE_CURRENT_LIST_DIR}/gpuexp-targets.cmake")

function(_gpuexp_add_module target file)
  add_library(${target} MODULE ${ARGN})
  # gpuexp sees the errors of a launch only if the plug-in shares its CUDA runtime.
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${file} CUDA_RUNTIME_LIBRARY Shared)
  target_link_libraries(${target} PRIVATE gpuexp::header)
endfunction()

# gpuexp_add_plugin(NAME SOURCE...) builds NAME.so as the target NAME, and from the .cu files, if there
# are any, NAME.cuda.so as the target NAME_cuda.
function(gpuexp_add_plugin name)
  set(host_sources ${ARGN})
  set(cuda_sources ${ARGN})
  list(FILTER host_sources EXCLUDE REGEX "\\.cu$")
  list(FILTER cuda_sources INCLUDE REGEX "\\.cu$")
  _gpuexp_add_module(${name} ${name} ${host_sources})
  if(cuda_sources)
    _gpuexp_add_module(${name}_cuda ${name}.cuda ${cuda_sources})
  endif()
endfunction()
