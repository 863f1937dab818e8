find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)

add_library(scripted_device SHARED scripted/device.c scripted/load.c scripted/memory.c scripted/meters.c
  scripted/neighbour.c)
set_target_properties(scripted_device PROPERTIES
  PREFIX "" OUTPUT_NAME device-scripted LIBRARY_OUTPUT_DIRECTORY ${modules} C_VISIBILITY_PRESET default)
target_include_directories(scripted_device PUBLIC . ${PROJECT_SOURCE_DIR}/runner)
target_compile_definitions(scripted_device PUBLIC _GNU_SOURCE)
target_link_libraries(scripted_device PUBLIC PkgConfig::GLIB m)

add_library(scripted_driver SHARED scripted/driver.c)
set_target_properties(scripted_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${modules}/driver C_VISIBILITY_PRESET default)
target_link_libraries(scripted_driver PRIVATE scripted_device)

add_library(scripted_cores MODULE scripted/cores.c)
set_target_properties(scripted_cores PROPERTIES
  PREFIX "" OUTPUT_NAME cores LIBRARY_OUTPUT_DIRECTORY ${modules} C_VISIBILITY_PRESET default)
target_compile_definitions(scripted_cores PRIVATE _GNU_SOURCE)

foreach(workload amdahl steps tally roles curves knobs)
  gpuexp_module(workload_${workload} ${modules} ${workload} workloads/${workload}.c)
  target_link_libraries(workload_${workload} PRIVATE scripted_device OpenMP::OpenMP_C)
endforeach()
gpuexp_module(workload_spin ${modules} spin workloads/spin.c)
if(GPUEXP_HAS_CUDA)
  gpuexp_module(workload_spin_cuda ${modules} spin.cuda workloads/spin.cu)
  target_link_libraries(workload_spin_cuda PRIVATE CUDA::cudart)
endif()
if(GPUEXP_HAS_CUDA AND GPUEXP_CUPTI_INCLUDE)
  gpuexp_module(scripted_cupti ${modules} cupti scripted/cupti.c)
  set_target_properties(scripted_cupti PROPERTIES C_VISIBILITY_PRESET default)
  target_include_directories(scripted_cupti PRIVATE ${PROJECT_SOURCE_DIR}/runner)
  target_include_directories(scripted_cupti SYSTEM PRIVATE ${GPUEXP_CUPTI_INCLUDE} ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(scripted_cupti PRIVATE PkgConfig::GLIB ${CMAKE_DL_LIBS})
endif()

add_library(pretend_cuda SHARED scripted/whole/cuda.c scripted/whole/records.c)
set_target_properties(pretend_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${modules} C_VISIBILITY_PRESET default)
target_include_directories(pretend_cuda PUBLIC .)
target_compile_definitions(pretend_cuda PUBLIC _GNU_SOURCE)
target_link_libraries(pretend_cuda PRIVATE ${CMAKE_DL_LIBS})
if(TARGET injected)
  target_include_directories(pretend_cuda SYSTEM PRIVATE ${GPUEXP_CUPTI_INCLUDE} ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(pretend_cuda PRIVATE HAS_CUPTI)
endif()
foreach(name program driver)
  add_executable(pretend_${name} scripted/whole/${name}.c)
  set_target_properties(pretend_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${modules})
  target_link_libraries(pretend_${name} PRIVATE pretend_cuda)
endforeach()

add_library(test_support STATIC support/direct.c)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/kernels)
target_compile_definitions(test_support PUBLIC TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_libraries(test_support PUBLIC runner_parent runner_measure PkgConfig::CMOCKA)

file(GLOB c_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source ${c_tests})
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "\\1_\\2" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS quick)
endforeach()

# The Python worker writes no bytecode of its own, and the tests start it hundreds of times.
add_custom_target(python_worker_bytecode ALL
  COMMAND Python3::Interpreter -m compileall -q ${PROJECT_BINARY_DIR}/gpuexp_worker)
add_dependencies(python_worker_bytecode python_worker)

# These run the program as a user does.
file(GLOB python_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(source ${python_tests})
  string(REGEX REPLACE "(.*)/test_(.*)\\.py" "\\1_\\2" name ${source})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${PROJECT_BINARY_DIR} ${source})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
  if(source MATCHES "^gpu/")
    set_tests_properties(${name} PROPERTIES LABELS gpu RESOURCE_LOCK gpu)
  elseif(source MATCHES "^install/")
    set_tests_properties(${name} PROPERTIES LABELS install)
  elseif(name MATCHES "^runs_(neighbours|hosts)$") # they look at the cores that real threads get
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON COST 1000)
  endif()
endforeach()

function(add_label label)
  set_property(TEST ${ARGN} APPEND PROPERTY LABELS ${label})
endfunction()

# tools/check runs these, and the tests in C.
add_label(quick runs_faults runs_method runs_own_checking runs_output runs_plan runs_plot_style runs_specs runs_trace
  python_errors)
set_tests_properties(unit_regression PROPERTIES LABELS "")

# Only tools/test --all runs these. They make packages, repeat runs for their statistics, or wait for frameworks.
set(statistics runs_coverage runs_drift_limit runs_recordings unit_regression)
add_label(long ${statistics} runs_honest runs_mutants runs_racing install_clone install_packages install_pip
  install_wheel runs_julia runs_octave python_against python_frameworks python_models python_seeded_stops)

# The sanitized build leaves these out, with the gpu and install tests. They would only take longer there.
add_label(unsanitized ${statistics} runs_docs runs_honest runs_julia runs_mutants runs_stalls)

set_tests_properties(runs_coverage PROPERTIES TIMEOUT 2400) # 1,100 runs, of 200 processes each

# A new build has no record of the tests' times. The longest start first, so that no core idles at the end.
set_tests_properties(runs_coverage python_package python_seeded_stops install_clone install_wheel runs_julia
  PROPERTIES COST 200)
set_tests_properties(python_against python_frameworks runs_honest runs_own_commands runs_recordings
  runs_slurm runs_stalls kernels_select_reduce_scan_sort_variants PROPERTIES COST 100)

option(GPUEXP_FUZZ "Build the libFuzzer targets, as tools/fuzz does" OFF)
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*.c)
foreach(source ${fuzz_targets})
  get_filename_component(name ${source} NAME_WE)
  if(GPUEXP_FUZZ)
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${source}) # so that it still compiles, and is linted
  endif()
  target_link_libraries(fuzz_${name} PRIVATE runner_parent)
endforeach()
