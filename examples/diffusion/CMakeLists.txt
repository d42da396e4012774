add_executable(diffusion main.cpp)
target_link_libraries(diffusion PRIVATE amrcc::app)
amr_add_kernels(diffusion kernels.cpp)
amr_embed_text(diffusion diffusion default_run_file default.toml)
