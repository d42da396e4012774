# Part of amrcc's build, or a project of its own that uses an installed amrcc.
cmake_minimum_required(VERSION 3.25)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  project(amrcc_examples CXX)
  find_package(amrcc REQUIRED)
  set(CMAKE_UNITY_BUILD ON)
endif()

find_package(CLI11 QUIET)
find_package(fmt QUIET)
find_package(tomlplusplus QUIET)
if(NOT CLI11_FOUND OR NOT fmt_FOUND OR NOT tomlplusplus_FOUND)
  message(FATAL_ERROR "The examples need CLI11, fmt and toml++. On Debian, install libcli11-dev, libfmt-dev and "
                      "libtomlplusplus-dev. A build of amrcc leaves them out with AMR_EXAMPLES=OFF")
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_subdirectory(support)
set(examples advection blast dendrite diffusion seismic)
if(TARGET amrcc::solver)
  list(APPEND examples les)
endif()
if(BUILD_TESTING)
  set(_amr_own_nvcc_options --keep)  # a test reads the PTX
endif()
foreach(example IN LISTS examples)
  add_subdirectory(${example})
  if(AMR_INSTALL)
    install(PROGRAMS $<TARGET_FILE:${example}> TYPE BIN RENAME amrcc-${example} COMPONENT examples)
  endif()
endforeach()
