# The tests of files and of ranks use them too.
add_library(particle_kernels STATIC)
target_include_directories(particle_kernels INTERFACE . ../unit)
amr_add_kernels(particle_kernels COMPACT particle_kernels.cpp)

add_executable(particle_tests deposit_test.cpp motion_test.cpp refusal_test.cpp sample_test.cpp)
target_link_libraries(particle_tests PRIVATE particle_kernels GTest::gtest_main OpenMP::OpenMP_CXX)
target_compile_options(particle_tests PRIVATE -O0 -fno-sanitize=undefined)
add_test(NAME particles.own COMMAND particle_tests)
add_cuda_test(particles particle_tests)
if(amr_has_mpi)
  add_test(NAME particles.on_ranks COMMAND ${mpirun} 3 $<TARGET_FILE:particle_tests> --gtest_brief=1)
  set_tests_properties(particles.on_ranks PROPERTIES LABELS slow PROCESSORS 2)
endif()
