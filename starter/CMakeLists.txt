cmake_minimum_required(VERSION 3.25)
project(front CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)  # for clangd

find_package(amrcc REQUIRED)
add_executable(front main.cpp)
amr_add_kernels(front kernels.cpp)  # main.cpp includes "kernels.amr.hpp"
target_link_libraries(front PRIVATE amrcc::app)
