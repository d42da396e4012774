# A library, so that tests and benchmarks can launch the same kernels.
add_library(dendrite_kernels STATIC)
amr_add_kernels(dendrite_kernels kernels.cpp)
amr_embed_text(dendrite_kernels dendrite default_run_file default.toml)

add_executable(dendrite main.cpp)
target_link_libraries(dendrite PRIVATE dendrite_kernels amrcc::app)
