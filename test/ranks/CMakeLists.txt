find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(rank_tests main.cpp layers_test.cpp messages_test.cpp particles_test.cpp partition_test.cpp
                          same_bits_test.cpp)
target_link_libraries(rank_tests PRIVATE particle_kernels unit_kernels GTest::gtest MPI::MPI_CXX)
target_include_directories(rank_tests PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
target_compile_options(rank_tests PRIVATE -O0 -fno-sanitize=all)
add_test(NAME ranks.own COMMAND ${mpirun} 7 $<TARGET_FILE:rank_tests>)
add_cuda_test(ranks.own ${mpirun} 7 $<TARGET_FILE:rank_tests>)
set_tests_properties(ranks.own PROPERTIES PROCESSORS 2)

# Every rank compares the product with the model, in one trial of each property.
add_test(NAME ranks.property COMMAND "${CMAKE_COMMAND}" -E env AMR_TEST_SCALE=0.1
  ${mpirun} 2 $<TARGET_FILE:property_tests> --gtest_brief=1)
set_tests_properties(ranks.property PROPERTIES LABELS slow PROCESSORS 2)

add_executable(rank_endings endings.cpp)
target_link_libraries(rank_endings PRIVATE unit_kernels MPI::MPI_CXX)
target_compile_options(rank_endings PRIVATE -O0 -fno-sanitize=all)
add_test(NAME ranks.endings COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_endings.py -v)
set_tests_properties(ranks.endings PROPERTIES LABELS slow
  ENVIRONMENT "RANK_ENDINGS=$<TARGET_FILE:rank_endings>;MPIRUN=${mpirun_words}")
label_long(ranks.property)
# The Python twin runs most features on ranks and the emulator too.
label_exhaustive(cuda.ranks.own.64_lanes)
