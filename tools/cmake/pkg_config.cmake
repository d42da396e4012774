# Installs amrcc.pc, amrcc-solver.pc and amrcc-app.pc, for builds without CMake.
block()
  set(libraries ${amr_openmp_libraries} ${PNG_LIBRARIES})
  set(link_flags "")
  if(amr_has_netcdf)
    list(APPEND libraries ${NetCDF_LIBRARY})
  endif()
  if(amr_has_hdf5)
    list(APPEND libraries ${HDF5_C_LIBRARIES})
  endif()
  if(amr_has_mpi)
    list(APPEND libraries ${MPI_CXX_LIBRARIES})
    set(link_flags -Wl,--undefined=amr_detail_find_mpi)
  endif()
  # The kernels of the solver and of amrcc::app are built for both devices.
  if(amr_cuda_mode STREQUAL "ON")
    list(APPEND libraries "${CUDA_cudart_static_LIBRARY}")
  endif()
  list(APPEND libraries ${amr_gpu_libraries})
  list(REMOVE_DUPLICATES libraries)
  foreach(library IN LISTS libraries)
    string(REPLACE " " "\\ " library "${library}")
    cmake_path(GET library PARENT_PATH folder)
    if(NOT folder)
      list(APPEND link_flags -l${library})
    elseif(folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES OR library MATCHES "[.]a$")
      list(APPEND link_flags "${library}")
    else()
      list(APPEND link_flags "${library}" "-Wl,-rpath,${folder}")
    endif()
  endforeach()
  list(JOIN link_flags " " link_flags)

  set(_amr_own_kernel_options "")
  foreach(CMAKE_CXX_COMPILER_ID GNU Clang)
    _amr_kernel_options(options OFF OFF)
    list(JOIN options " " kernel_flags_${CMAKE_CXX_COMPILER_ID})
  endforeach()
  foreach(folder BIN INCLUDE)
    file(RELATIVE_PATH to_${folder} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_${folder}DIR}")
  endforeach()

  file(CONFIGURE OUTPUT package/amrcc.pc @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${pcfiledir}/@to_INCLUDE@
amrcc=${pcfiledir}/@to_BIN@/amrcc
gcc_kernel_flags=-fno-fast-math @kernel_flags_GNU@ -w -Wno-psabi
clang_kernel_flags=-fno-fast-math @kernel_flags_Clang@ -w

Name: amrcc
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -std=c++20 -I${includedir}
Libs: -L${libdir} -lamrcc_runtime @link_flags@ -fopenmp -pthread -ldl
]])
  file(CONFIGURE OUTPUT package/amrcc-solver.pc @ONLY CONTENT [[
Name: amrcc-solver
Description: The Poisson solver and Orthomin of amrcc
Version: @PROJECT_VERSION@
Requires: amrcc = @PROJECT_VERSION@
Libs: -L${pcfiledir}/.. -lamrcc_solver
]])
  file(CONFIGURE OUTPUT package/amrcc-app.pc @ONLY CONTENT [[
Name: amrcc-app
Description: Run files, flags, outputs, progress and restart for programs that use amrcc
Version: @PROJECT_VERSION@
Requires: amrcc = @PROJECT_VERSION@, fmt, tomlplusplus
Libs: -L${pcfiledir}/.. -lamrcc_app
]])
  install(FILES "${PROJECT_BINARY_DIR}/package/amrcc.pc"
    $<$<BOOL:${AMR_SOLVER}>:${PROJECT_BINARY_DIR}/package/amrcc-solver.pc>
    $<$<BOOL:${AMR_APP}>:${PROJECT_BINARY_DIR}/package/amrcc-app.pc>
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endblock()
