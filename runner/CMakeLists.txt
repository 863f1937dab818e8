string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${GPUEXP_KERNEL_FLAGS}" c_flags)
string(STRIP "${CMAKE_CUDA_FLAGS} ${CMAKE_CUDA_FLAGS_${build_type}}" cuda_flags)
configure_file(build_info.h.in generated/build_info.h ESCAPE_QUOTES)

file(GLOB plot_scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plots/*.gp)
gpuexp_embed(generated/plot_scripts.h plot_script_ STEMS ${plot_scripts})
file(GLOB templates CONFIGURE_DEPENDS runtime/*/templates/*.*)
gpuexp_embed(generated/templates.h template_ ${templates} ${CMAKE_CURRENT_SOURCE_DIR}/include/gpuexp.h)

function(runner_library target)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  gpuexp_strict(${target})
endfunction()

runner_library(runner_shared base record device workload)
target_include_directories(runner_shared PUBLIC . include ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(runner_shared PUBLIC _GNU_SOURCE
  GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 GLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_68)
target_link_libraries(runner_shared PUBLIC PkgConfig::GLIB PkgConfig::JANSSON ${CMAKE_DL_LIBS} m)

runner_library(runner_parent spec runtime runtime/native runtime/python plan store analyse sweep sweep/policies
  present present/plot present/report)
target_link_libraries(runner_parent PUBLIC runner_shared PkgConfig::YAML PkgConfig::MUPARSER
  PkgConfig::MAGIC PkgConfig::DW stdc++)

runner_library(runner_measure measure measure/calls measure/ceilings measure/guards measure/guest
  measure/meters)
target_link_libraries(runner_measure PUBLIC runner_shared OpenMP::OpenMP_C)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c experiment/*.c)
add_executable(gpuexp ${cli_sources})
target_link_libraries(gpuexp PRIVATE runner_parent runner_measure)
add_executable(gpuexp-worker worker/main.c worker/serve.c)
target_link_libraries(gpuexp-worker PRIVATE runner_measure)
add_dependencies(gpuexp gpuexp-worker)
foreach(program gpuexp gpuexp-worker)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  gpuexp_strict(${program})
endforeach()

gpuexp_module(hosted_worker ${PROJECT_BINARY_DIR} gpuexp-worker worker/hosted.c worker/serve.c)
target_link_libraries(hosted_worker PRIVATE runner_measure)
gpuexp_strict(hosted_worker)
file(GLOB_RECURSE python_worker CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python
  ${PROJECT_SOURCE_DIR}/python/gpuexp_worker/*.py)
set(copies "")
foreach(file gpuexp-worker.py ${python_worker})
  add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/${file} DEPENDS ${PROJECT_SOURCE_DIR}/python/${file}
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/python/${file} ${PROJECT_BINARY_DIR}/${file})
  list(APPEND copies ${PROJECT_BINARY_DIR}/${file})
endforeach()
add_custom_target(python_worker DEPENDS ${copies})
add_dependencies(gpuexp hosted_worker python_worker)

if(GPUEXP_HAS_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS device/cuda/*.cu)
  gpuexp_module(device_cuda ${PROJECT_BINARY_DIR} device-cuda ${cuda_sources})
  target_include_directories(device_cuda PRIVATE .)
  find_package(Threads REQUIRED)
  target_link_libraries(device_cuda PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
  # Only its header is needed here. The library is loaded at run time, and may lie beside the toolkit.
  find_path(GPUEXP_CUPTI_INCLUDE cupti.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include)
  if(GPUEXP_CUPTI_INCLUDE)
    get_filename_component(cupti_folder ${GPUEXP_CUPTI_INCLUDE}/../lib64 ABSOLUTE)
    target_include_directories(device_cuda SYSTEM PRIVATE ${GPUEXP_CUPTI_INCLUDE})
    if(cupti_folder MATCHES "extras/CUPTI")
      set_property(TARGET device_cuda APPEND PROPERTY INSTALL_RPATH ${cupti_folder})
    endif()
  else()
    message(STATUS "Building without CUPTI's header: calls will not be traced")
  endif()
  gpuexp_strict(device_cuda)
  add_dependencies(gpuexp device_cuda)
endif()
