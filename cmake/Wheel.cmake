# What `pip install` puts in the package: the program's folder, with the libraries that it links.
# Those that every manylinux system has stay out, and so do CUDA's large ones.
install(CODE [[
  set(home "${CMAKE_INSTALL_PREFIX}/lib/gpuexp")
  file(GLOB_RECURSE modules "${home}/*.so")
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${home}/gpuexp" "${home}/gpuexp-worker" MODULES ${modules}
    RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX twice
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|mvec|gcc_s|stdc\\+\\+)\\.so" "^lib(cuda|cublas.*|curand)\\.so")
  foreach(name ${twice_FILENAMES})
    list(GET twice_${name} 0 library)
    list(APPEND libraries ${library})
  endforeach()
  file(MAKE_DIRECTORY "${home}/libs")
  foreach(library ${libraries})
    get_filename_component(name ${library} NAME)
    file(REAL_PATH ${library} real)
    file(COPY_FILE ${real} "${home}/libs/${name}")
  endforeach()
]])
