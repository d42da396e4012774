add_executable(les_tests device_test.cpp height_map_test.cpp inflow_test.cpp moisture_test.cpp physics_test.cpp
  radiosity_test.cpp scheme_test.cpp sky_test.cpp surface_test.cpp)
target_link_libraries(les_tests PRIVATE les_simulation GTest::gmock GTest::gtest_main)
target_compile_options(les_tests PRIVATE -O0 -fno-sanitize=all)
add_test(NAME les.without_flow COMMAND les_tests --gtest_filter=HeightMap.*:Sky.*:Sun.*)
add_test(NAME les.own COMMAND les_tests --gtest_filter=-HeightMap.*:Sky.*:Sun.*:OnCuda.*)
set_tests_properties(les.own PROPERTIES LABELS slow)
add_cuda_test(les les_tests --gtest_filter=OnCuda.*)
label_long(les.without_flow les.own cuda.les)
