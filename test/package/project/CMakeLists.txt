cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)
enable_testing()

set(SHIFT 1 CACHE STRING "How far the kernel reads")

if(AMRCC_URL)
  include(FetchContent)
  FetchContent_Declare(amrcc GIT_REPOSITORY "${AMRCC_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(amrcc)
else()
  find_package(amrcc REQUIRED)
endif()

# It has nothing to do with amrcc, and must get none of its flags.
add_library(bystander OBJECT EXCLUDE_FROM_ALL bystander.cpp)

add_library(settings INTERFACE)
target_include_directories(settings INTERFACE headers)
target_compile_definitions(settings INTERFACE "TITLE=\"two words\"")

add_executable(user main.cpp)
amr_add_kernels(user shift.cpp)
amr_add_kernels(user PORTABLE ramp.cpp)

# These come late on purpose: amrcc must see them all the same.
target_link_libraries(user PRIVATE settings)
target_compile_definitions(user PRIVATE SHIFT=${SHIFT})

if(TARGET amrcc::solver)
  add_executable(solving solving.cpp)
  target_link_libraries(solving PRIVATE amrcc::solver)
endif()
