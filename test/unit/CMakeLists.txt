# The tests of files and of ranks use them too.
add_library(unit_kernels STATIC)
target_include_directories(unit_kernels INTERFACE .)
if(AMR_SANITIZE)
  list(APPEND _amr_own_kernel_options -fsanitize=address)
endif()
amr_add_kernels(unit_kernels kernels.cpp layer_kernels.cpp stage_kernels.cpp)
amr_add_kernels(unit_kernels COMPACT described_kernels.cpp guarded_kernels.cpp small_layer_kernels.cpp
                subcycle_kernels.cpp)
amr_add_kernels(unit_kernels EDGES 32 edge_kernels.cpp)
amr_add_kernels(unit_kernels CHECKED checked_kernels.cpp)

add_executable(unit_tests chain_test.cpp checked_test.cpp divergence_test.cpp edges_test.cpp error_test.cpp
                          floating_point_mode_test.cpp forest_test.cpp guarded_test.cpp
                          kernel_info_test.cpp launcher_test.cpp layers_test.cpp lifetime_test.cpp
                          math_test.cpp out_of_memory_test.cpp profile_test.cpp red_black_test.cpp reduction_test.cpp
                          region_test.cpp sites_test.cpp stage_test.cpp stale_halo_test.cpp streaming_test.cpp
                          subcycle_test.cpp table_test.cpp threads_test.cpp boundary_test.cpp)
target_include_directories(unit_tests PRIVATE "${PROJECT_SOURCE_DIR}/runtime")
target_link_libraries(unit_tests PRIVATE unit_kernels GTest::gmock GTest::gtest_main OpenMP::OpenMP_CXX)
# Only the kernels are worth the time to optimise, and they have their own flags.
target_compile_options(unit_tests PRIVATE -O0 -fno-sanitize=undefined)
if(AMR_SANITIZE)
  target_compile_definitions(unit_tests PRIVATE AMR_TEST_SANITIZED)
endif()
gtest_discover_tests(unit_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)
# That one size takes the emulator half a minute, and tries nothing that the next smaller does not.
add_cuda_test(unit unit_tests --gtest_filter=-BlockEdge/OneNaN.*/128)
