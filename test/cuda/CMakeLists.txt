if(NOT cuda_mode)
  return()
endif()

add_executable(cuda_tests agreement_test.cpp failure_test.cpp traffic_test.cpp ways_test.cpp)
amr_add_kernels(cuda_tests kernels.cpp)
amr_add_kernels(cuda_tests EDGES 4 way_kernels.cpp)
target_include_directories(cuda_tests PRIVATE ../unit "${PROJECT_SOURCE_DIR}/runtime")
target_link_libraries(cuda_tests PRIVATE GTest::gtest_main)
target_compile_options(cuda_tests PRIVATE -O0)
if(cuda_mode STREQUAL "OPENMP" AND NOT offloads_to_gpu)
  target_compile_definitions(cuda_tests PRIVATE OFFLOADS_TO_CPU)
endif()
if(cuda_mode STREQUAL "EMULATE")
  target_sources(cuda_tests PRIVATE emulator_test.cpp)
  target_compile_definitions(cuda_tests PRIVATE AMR_DETAIL_EMULATE_CUDA)
endif()
add_cuda_test(own cuda_tests)
add_test(NAME cuda.no_gpu COMMAND cuda_tests --gtest_filter=NoGpu.*)

# The self-test must be able to fail.
if(cuda_mode STREQUAL "EMULATE")
  target_sources(cuda_tests PRIVATE ../property/sabotage.cpp)
  target_link_options(cuda_tests PRIVATE LINKER:--wrap=amr_emulated_barrier LINKER:--wrap=amr_emulated_copy)
  add_cuda_test(self_test.fails_without.barrier "${CMAKE_COMMAND}" -E env AMR_TEST_WITHOUT=barrier
                $<TARGET_FILE:cuda_tests> --gtest_filter=SelfTest.*)
  set_tests_properties(cuda.self_test.fails_without.barrier PROPERTIES PASS_REGULAR_EXPRESSION "its self-test gave")
endif()
label_long(cuda.own cuda.no_gpu cuda.self_test.fails_without.barrier)

if(cuda_mode STREQUAL "HIP" AND AMR_EXAMPLES)
  add_test(NAME cuda.spills COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/spills.py"
    "${PROJECT_BINARY_DIR}/examples" "${PROJECT_BINARY_DIR}/runtime")
elseif(cuda_mode STREQUAL "OPENMP" AND AMR_EXAMPLES AND amr_has_hdf5)
  # The bundle's rehearsals run every example, but need all of them built.
  add_cuda_test(examples "${CMAKE_COMMAND}" -E env "EXAMPLES_BIN=$<TARGET_FILE_DIR:diffusion>"
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/test/examples" "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_examples.py")
  # Teams of several threads, as on a GPU.
  add_cuda_test(own.in_teams "${CMAKE_COMMAND}" -E env OMP_NUM_THREADS=1 OMP_TEAMS_THREAD_LIMIT=2 $<TARGET_FILE:cuda_tests>)
endif()
