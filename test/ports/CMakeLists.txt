# Programs that were written from the installed package and the manual alone, each beside its plain loop.
if(NOT AMR_SANITIZE)
  set(_amr_cpu_only ON)  # the emulator's build runs their CUDA code
else()
  set(AMR_COMPACT ON)
endif()
add_executable(port_tests gray_scott/gray_scott_test.cpp himeno/himeno_test.cpp
                          lattice_boltzmann/lattice_boltzmann_test.cpp)
amr_add_kernels(port_tests EDGES 8 gray_scott/kernels.cpp lattice_boltzmann/kernels.cpp)
amr_add_kernels(port_tests EDGES 16 himeno/kernels.cpp)
set_target_properties(port_tests PROPERTIES UNITY_BUILD OFF)
# The plain loops are compared to the bit, and kernels fuse no multiply and add.
target_compile_options(port_tests PRIVATE -O1 -ffp-contract=off -fno-sanitize=all)
target_link_libraries(port_tests PRIVATE GTest::gtest_main)
add_test(NAME ports COMMAND port_tests)
if(AMR_SANITIZE)
  add_cuda_test(ports port_tests --gtest_filter=*PlainLoop*)
endif()
label_long(ports cuda.ports)
