add_executable(diffusion main.cpp)
target_link_libraries(diffusion PRIVATE example_support)
amr_add_kernels(diffusion kernels.cpp)
embed_default_run_file(diffusion diffusion)
