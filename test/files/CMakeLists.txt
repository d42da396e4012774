function(has_h5py result python)
  execute_process(COMMAND "${python}" -c "import h5py, netCDF4" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(AMR_PYTHON_WITH_H5PY python3 VALIDATOR has_h5py)
if(NOT AMR_PYTHON_WITH_H5PY)
  message(FATAL_ERROR "The tests need h5py and netCDF4. On Debian, install python3-h5py and python3-netcdf4, or set "
    "BUILD_TESTING=OFF")
endif()

add_executable(file_tests checkpoint_test.cpp csv_test.cpp particle_test.cpp probe_test.cpp snapshot_test.cpp ticks_test.cpp)
target_include_directories(file_tests PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
target_link_libraries(file_tests PRIVATE particle_kernels unit_kernels GTest::gmock GTest::gtest_main)
target_compile_definitions(file_tests PRIVATE STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/stored")
target_compile_options(file_tests PRIVATE -O0 -fno-sanitize=all)
add_test(NAME files.own COMMAND file_tests)
# HDF5 leaks what it has read of a damaged file.
set_tests_properties(files.own PROPERTIES ENVIRONMENT "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt")
add_cuda_test(files file_tests --gtest_filter=-*Damage*)

add_executable(file_writer writer.cpp)
add_executable(figure_writer figure_writer.cpp)
foreach(writer file_writer figure_writer)
  target_link_libraries(${writer} PRIVATE amrcc::runtime)
  target_compile_options(${writer} PRIVATE -O0 -fno-sanitize=all)
endforeach()
target_link_libraries(file_writer PRIVATE particle_kernels)

# tools/vtk-check runs test_vtk.py, since VTK is large.
foreach(topic faults figures formats)
  add_test(NAME files.${topic} COMMAND "${AMR_PYTHON_WITH_H5PY}" -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py -v)
  set_tests_properties(files.${topic} PROPERTIES ENVIRONMENT
    "FILE_WRITER=$<TARGET_FILE:file_writer>;FIGURE_WRITER=$<TARGET_FILE:figure_writer>;MPIRUN=${mpirun_words}")
endforeach()
set_tests_properties(files.faults PROPERTIES LABELS slow)
label_long(files.faults)

if(amr_has_netcdf)
  add_executable(netcdf_program netcdf_program.cpp)
  target_link_libraries(netcdf_program PRIVATE amrcc::runtime)
  target_compile_options(netcdf_program PRIVATE -O0 -fno-sanitize=all)
  add_test(NAME files.netcdf COMMAND "${AMR_PYTHON_WITH_H5PY}" -B ${CMAKE_CURRENT_SOURCE_DIR}/test_netcdf.py -v)
  set_tests_properties(files.netcdf PROPERTIES ENVIRONMENT
    "FILE_WRITER=$<TARGET_FILE:file_writer>;NETCDF_PROGRAM=$<TARGET_FILE:netcdf_program>;MPIRUN=${mpirun_words}")
endif()
