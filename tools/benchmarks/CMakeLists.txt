add_executable(benchmarks main.cpp race.cpp diffusion.cpp dendrite.cpp memory.cpp one_pass.cpp
  flat_diffusion.cpp flat_dendrite.cpp)
amr_add_kernels(benchmarks stencils.cpp one_pass_kernels.cpp)
target_link_libraries(benchmarks PRIVATE dendrite_simulation OpenMP::OpenMP_CXX)
target_include_directories(benchmarks PRIVATE "${PROJECT_SOURCE_DIR}/runtime")

# The flat loops get the flags of generated code.
_amr_kernel_options(options ${AMR_PORTABLE} OFF)
foreach(source flat_diffusion.cpp flat_dendrite.cpp)
  _amr_set_source_options(benchmarks "${CMAKE_CURRENT_SOURCE_DIR}/${source}" ${options})
endforeach()

if(amr_cuda_mode)
  target_sources(benchmarks PRIVATE gpu/races.cpp)
  target_include_directories(benchmarks PRIVATE .)
  target_compile_definitions(benchmarks PRIVATE WITH_CUDA)
  _amr_add_cuda_source(benchmarks "${CMAKE_CURRENT_SOURCE_DIR}/gpu/flat.cu" "${CMAKE_CURRENT_BINARY_DIR}/flat.cu.ii" OFF made
    "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/examples" "-I${CMAKE_CURRENT_SOURCE_DIR}")
endif()
