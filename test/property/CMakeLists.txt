# The product against the model, on random meshes. trial.hpp tells how to run more trials, or to repeat one.
add_executable(property_tests compare.cpp field_test.cpp mesh_test.cpp meshes.cpp placements.cpp scene.cpp
                              sequence.cpp subjects.cpp trial.cpp)
# These are too slow to build with a sanitizer, and the stencils use the same readers. That build tries them compact.
if(AMR_SANITIZE)
  set(compact COMPACT)
endif()
amr_add_kernels(property_tests ${compact} kernels/reads.cpp)
if(AMR_SANITIZE)
  list(APPEND _amr_own_kernel_options -fsanitize=address)
endif()
amr_add_kernels(property_tests kernels/points.cpp kernels/reductions.cpp kernels/stencils.cpp kernels/transfers.cpp)
target_link_libraries(property_tests PRIVATE amr_model GTest::gtest_main)
# More would cost longer to compile than it saves. The kernels have their own flags.
target_compile_options(property_tests PRIVATE -O1)
# The same goes for sanitizing the tests themselves. The kernels keep AddressSanitizer.
target_compile_options(property_tests PRIVATE -fno-sanitize=all)
gtest_discover_tests(property_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)

foreach(shard 0 1 2 3)
  add_cuda_test(property.${shard} "${CMAKE_COMMAND}" -E env GTEST_TOTAL_SHARDS=4 GTEST_SHARD_INDEX=${shard}
                $<TARGET_FILE:property_tests>)
endforeach()

# The emulator must be able to fail: the same tests go red when a barrier or a copy is taken out.
if(cuda_mode STREQUAL "EMULATE")
  target_sources(property_tests PRIVATE sabotage.cpp)
  target_link_options(property_tests PRIVATE LINKER:--wrap=amr_emulated_barrier LINKER:--wrap=amr_emulated_copy)
  foreach(part barrier upload download)
    add_cuda_test(fails_without.${part} "${CMAKE_COMMAND}" -E env AMR_TEST_WITHOUT=${part} $<TARGET_FILE:property_tests>
                  --gtest_filter=*EveryHaloValue/double_2d)
    set_tests_properties(cuda.fails_without.${part} PROPERTIES PASS_REGULAR_EXPRESSION "1 FAILED TEST")
  endforeach()
endif()
