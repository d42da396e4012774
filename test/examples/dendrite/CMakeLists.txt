# The dendrite one step at a time, for tests and benchmarks. They include "dendrite/simulation.hpp".
add_library(dendrite_simulation STATIC simulation.cpp)
target_include_directories(dendrite_simulation PUBLIC ..)
target_link_libraries(dendrite_simulation PUBLIC dendrite_kernels amrcc::app)
