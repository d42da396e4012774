# Part of amrcc's build, or a project of its own that uses an installed amrcc.
cmake_minimum_required(VERSION 3.25)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  project(amrcc_examples CXX)
  find_package(amrcc REQUIRED)
  set(CMAKE_UNITY_BUILD ON)
endif()

if(NOT TARGET amrcc::app)
  message(FATAL_ERROR "The examples need amrcc::app. Build amrcc with AMR_APP=ON, or leave them out with AMR_EXAMPLES=OFF")
endif()
find_package(fmt REQUIRED)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(examples advection blast dendrite diffusion mhd ocean seismic)
if(TARGET amrcc::solver)
  list(APPEND examples collapse les)
endif()
if(BUILD_TESTING)
  set(_amr_own_nvcc_options --keep)  # a test reads the PTX
endif()
add_subdirectory(formats)
foreach(example IN LISTS examples)
  add_subdirectory(${example})
  if(AMR_INSTALL)
    install(PROGRAMS $<TARGET_FILE:${example}> TYPE BIN RENAME amrcc-${example} COMPONENT examples)
  endif()
endforeach()
