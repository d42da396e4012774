# A sanitized build runs only a few steps on a few blocks.
if(AMR_SANITIZE)
  set(AMR_COMPACT ON)
  list(APPEND _amr_own_kernel_options -O0)
  list(APPEND _amr_own_cuda_options -O0)
endif()

# A library, so that tests and benchmarks can drive the same flow. They include "les/flow.hpp".
add_library(les_simulation STATIC
  averages.cpp buildings.cpp fields.cpp flow.cpp height_map.cpp series.cpp settings.cpp walls.cpp)
target_include_directories(les_simulation PUBLIC ..)
target_link_libraries(les_simulation PUBLIC amrcc::app amrcc::solver fmt::fmt)
target_compile_options(les_simulation PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)  # the time is in the kernels
amr_add_kernels(les_simulation kernels/correction.cpp kernels/ground.cpp kernels/momentum.cpp kernels/open_sides.cpp
                               kernels/scalars.cpp kernels/subgrid.cpp kernels/totals.cpp)
amr_add_kernels(les_simulation EDGES 8,16,32 kernels/positive.cpp)
amr_add_kernels(les_simulation COMPACT kernels/samples.cpp kernels/setup.cpp)
amr_embed_text(les_simulation les default_run_file default.toml)
amr_embed_text(les_simulation les built_in_map city.asc)

add_executable(les main.cpp)
target_link_libraries(les PRIVATE les_simulation)
