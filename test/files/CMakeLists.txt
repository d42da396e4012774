function(has_h5py result python)
  execute_process(COMMAND "${python}" -c "import h5py" RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(AMR_PYTHON_WITH_H5PY python3 VALIDATOR has_h5py REQUIRED)

add_executable(file_tests checkpoint_test.cpp csv_test.cpp probe_test.cpp snapshot_test.cpp)
target_link_libraries(file_tests PRIVATE unit_kernels GTest::gmock GTest::gtest_main)
target_compile_definitions(file_tests PRIVATE STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/stored")
target_compile_options(file_tests PRIVATE -O0 -fno-sanitize=all)
add_test(NAME files.own COMMAND file_tests)
# HDF5 leaks what it has read of a damaged file.
set_tests_properties(files.own PROPERTIES ENVIRONMENT "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.txt")
add_cuda_test(files file_tests --gtest_filter=-*Damage*)

add_executable(file_writer writer.cpp)
target_link_libraries(file_writer PRIVATE amrcc::runtime)
target_compile_options(file_writer PRIVATE -O0 -fno-sanitize=all)

# tools/vtk-check runs test_vtk.py, since VTK is large.
foreach(topic faults formats)
  add_test(NAME files.${topic} COMMAND "${AMR_PYTHON_WITH_H5PY}" -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py -v)
  set_tests_properties(files.${topic} PROPERTIES ENVIRONMENT "FILE_WRITER=$<TARGET_FILE:file_writer>;MPIRUN=${mpirun_words}")
endforeach()
set_tests_properties(files.faults PROPERTIES LABELS slow)
