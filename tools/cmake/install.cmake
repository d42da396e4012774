include(CMakePackageConfigHelpers)

set(amr_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/amrcc")

install(TARGETS amrcc_runtime EXPORT amrcc)
if(AMR_SOLVER)
  install(TARGETS amrcc_solver EXPORT amrcc)
endif()
install(PROGRAMS "$<TARGET_FILE:amrcc::amrcc>" DESTINATION "${CMAKE_INSTALL_BINDIR}" RENAME amrcc)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/amr" TYPE INCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/python/amr_snapshot.py" DESTINATION "${CMAKE_INSTALL_DATADIR}/amrcc")
install(EXPORT amrcc NAMESPACE amrcc:: FILE amrcc-targets.cmake DESTINATION "${amr_package_dir}")

string(COMPARE EQUAL ${amr_cuda_mode} ON amr_needs_toolkit)
configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/amrcc-config.cmake.in" package/amrcc-config.cmake
  INSTALL_DESTINATION "${amr_package_dir}" PATH_VARS CMAKE_INSTALL_BINDIR)
# Every release accepts the programs of all earlier ones.
write_basic_package_version_file(package/amrcc-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/package/amrcc-config.cmake"
  "${PROJECT_BINARY_DIR}/package/amrcc-config-version.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/amr_add_kernels.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/cuda.cmake"
  DESTINATION "${amr_package_dir}")
