# Each folder with a CMakeLists.txt is a workload.
file(GLOB workloads CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(workload ${workloads})
  get_filename_component(folder ${workload} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
