# What `cmake --install` puts in a prefix. Nothing there names the prefix, so it can be moved.
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS amrcc_runtime EXPORT amrcc)
if(AMR_SOLVER)
  install(TARGETS amrcc_solver EXPORT amrcc)
endif()
set(amr_has_compiler OFF)
if(TARGET amrcc::amrcc)
  set(amr_has_compiler ON)
  install(PROGRAMS "$<TARGET_FILE:amrcc::amrcc>" TYPE BIN RENAME amrcc)
endif()
install(DIRECTORY include/amr TYPE INCLUDE)
install(FILES CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DATADIR}/amrcc" OPTIONAL)
install(FILES LICENSE README.md python/amr_snapshot.py DESTINATION "${CMAKE_INSTALL_DATADIR}/amrcc")
install(DIRECTORY docs examples starter DESTINATION "${CMAKE_INSTALL_DATADIR}/amrcc"
  PATTERN build EXCLUDE PATTERN output EXCLUDE)
# The manual points to these.
install(DIRECTORY test/contract DESTINATION "${CMAKE_INSTALL_DATADIR}/amrcc/test")
foreach(folder test/examples/openswpc tools/benchmarks/amrex)
  install(FILES ${folder}/README.md DESTINATION "${CMAKE_INSTALL_DATADIR}/amrcc/${folder}")
endforeach()
install(FILES LICENSE TYPE DOC RENAME copyright)

set(amr_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/amrcc")
install(EXPORT amrcc NAMESPACE amrcc:: FILE amrcc-targets.cmake DESTINATION "${amr_package_dir}")
string(COMPARE EQUAL ${amr_cuda_mode} ON amr_needs_toolkit)
set(amr_quoted_hdf5_libraries "")
foreach(library IN LISTS HDF5_C_LIBRARIES)
  if(amr_has_hdf5 AND IS_ABSOLUTE "${library}")
    string(APPEND amr_quoted_hdf5_libraries " [[${library}]]")
  endif()
endforeach()
configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/amrcc-config.cmake.in" package/amrcc-config.cmake
  INSTALL_DESTINATION "${amr_package_dir}" PATH_VARS CMAKE_INSTALL_BINDIR)
# Every release accepts the programs of all earlier ones.
write_basic_package_version_file(package/amrcc-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/amrcc-config.cmake" "${PROJECT_BINARY_DIR}/package/amrcc-config-version.cmake"
  DESTINATION "${amr_package_dir}")
foreach(module amr_add_kernels cuda flags generate take_generated)
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/${module}.cmake" DESTINATION "${amr_package_dir}")
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/pkg_config.cmake")
if(PROJECT_IS_TOP_LEVEL)
  include("${CMAKE_CURRENT_LIST_DIR}/deb.cmake")
endif()
