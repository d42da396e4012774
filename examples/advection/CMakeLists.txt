add_executable(advection main.cpp)
target_link_libraries(advection PRIVATE amrcc::app)
amr_add_kernels(advection kernels.cpp)
amr_embed_text(advection advection default_run_file default.toml)
