# A library, so that tests and benchmarks can drive the same simulation. They include "dendrite/simulation.hpp".
add_library(dendrite_simulation STATIC settings.cpp simulation.cpp)
target_link_libraries(dendrite_simulation PUBLIC example_support)
amr_add_kernels(dendrite_simulation kernels.cpp)
embed_default_run_file(dendrite_simulation dendrite)

add_executable(dendrite main.cpp)
target_link_libraries(dendrite PRIVATE dendrite_simulation)
