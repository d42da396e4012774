add_executable(collapse main.cpp spheres.cpp)
target_link_libraries(collapse PRIVATE amrcc::app amrcc::solver)
amr_add_kernels(collapse EDGES 8 kernels.cpp)
amr_embed_text(collapse collapse default_run_file default.toml)
