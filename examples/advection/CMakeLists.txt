add_executable(advection main.cpp)
target_link_libraries(advection PRIVATE example_support)
amr_add_kernels(advection kernels.cpp)
embed_default_run_file(advection advection)
