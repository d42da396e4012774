find_package(CLI11 REQUIRED)

add_executable(benchmarks main.cpp race.cpp diffusion.cpp dendrite.cpp memory.cpp flat_diffusion.cpp flat_dendrite.cpp)
amr_add_kernels(benchmarks stencils.cpp)
target_link_libraries(benchmarks PRIVATE dendrite_simulation CLI11::CLI11 OpenMP::OpenMP_CXX)
target_include_directories(benchmarks PRIVATE "${PROJECT_SOURCE_DIR}/runtime")

# The flat loops get the flags of generated code.
_amr_kernel_options(options ${AMR_PORTABLE} OFF)
set_source_files_properties(flat_diffusion.cpp flat_dendrite.cpp PROPERTIES COMPILE_OPTIONS "${options}")
