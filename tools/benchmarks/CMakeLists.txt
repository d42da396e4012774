if(NOT AMR_EXAMPLES)
  message(FATAL_ERROR "The benchmarks need AMR_EXAMPLES")
endif()

find_package(fmt REQUIRED)
add_subdirectory("${PROJECT_SOURCE_DIR}/test/examples/dendrite" dendrite)

add_library(benchmark_support STATIC race.cpp)
amr_add_kernels(benchmark_support stencils.cpp)
target_link_libraries(benchmark_support PUBLIC dendrite_simulation fmt::fmt OpenMP::OpenMP_CXX)
target_include_directories(benchmark_support PUBLIC . "${PROJECT_SOURCE_DIR}/runtime")

if(amr_cuda_mode)
  add_executable(gpu_benchmarks gpu/dendrite_races.cpp gpu/laps.cpp gpu/main.cpp gpu/stencil_races.cpp peer_cases.cpp)
  amr_add_kernels(gpu_benchmarks gpu/gpu_kernels.cpp peer_kernels.cpp)
  target_link_libraries(gpu_benchmarks PRIVATE benchmark_support amrcc::solver)
  _amr_add_cuda_source(gpu_benchmarks "${CMAKE_CURRENT_SOURCE_DIR}/gpu/flat.cu" "${CMAKE_CURRENT_BINARY_DIR}/flat.cu.o"
    OFF made "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_BINARY_DIR}/examples/dendrite/dendrite_kernels.amr"
    "-I${CMAKE_CURRENT_SOURCE_DIR}")
endif()
# The CPU's times would mean nothing.
if(AMR_SANITIZE)
  return()
endif()

# Its kernels take minutes to compile, so it is built only when it is asked for.
add_executable(benchmarks EXCLUDE_FROM_ALL
  main.cpp columns.cpp diffusion.cpp dendrite.cpp les.cpp memory.cpp one_pass.cpp overheads.cpp peer_cases.cpp
  particles.cpp planning.cpp poisson.cpp shell.cpp sized_run.cpp snapshots.cpp
  flat_columns.cpp flat_diffusion.cpp flat_dendrite.cpp flat_les.cpp flat_particles.cpp)
target_link_options(benchmarks PRIVATE LINKER:--wrap=GOMP_parallel)
target_link_libraries(benchmarks PRIVATE benchmark_support les_simulation)
amr_embed_text(benchmarks les benchmark_run_file "${PROJECT_SOURCE_DIR}/examples/les/benchmark.toml")
set(_amr_cpu_only ON)
amr_add_kernels(benchmarks one_pass_kernels.cpp particle_kernels.cpp peer_kernels.cpp)
amr_add_kernels(benchmarks EDGES 8,32 column_kernels.cpp)
amr_add_kernels(benchmarks EDGES 32 wide_kernels.cpp)
add_executable(from_cpp EXCLUDE_FROM_ALL from_cpp.cpp)
amr_add_kernels(from_cpp ../../starter/kernels.cpp)

# The flat loops get the flags of generated code.
_amr_kernel_options(options ${AMR_PORTABLE} OFF)
foreach(source flat_columns.cpp flat_diffusion.cpp flat_dendrite.cpp flat_les.cpp flat_particles.cpp)
  _amr_set_source_options(benchmarks "${CMAKE_CURRENT_SOURCE_DIR}/${source}" ${options})
endforeach()
