# The product against the model, on random meshes. trial.hpp tells how to run more trials, or to repeat one.
add_executable(property_tests compare.cpp field_test.cpp mesh_test.cpp meshes.cpp placements.cpp scene.cpp
                              sequence.cpp subjects.cpp trial.cpp)
amr_add_kernels(property_tests kernels/points.cpp kernels/reads.cpp kernels/reductions.cpp kernels/stencils.cpp
                kernels/transfers.cpp)
target_link_libraries(property_tests PRIVATE amr_model GTest::gtest_main)
# More would cost longer to compile than it saves. The kernels have their own flags.
target_compile_options(property_tests PRIVATE -O1)
gtest_discover_tests(property_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)
