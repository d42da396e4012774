# What most programs need around their kernels. It uses the public interface alone.
set(or_leave_out "or set AMR_APP=OFF and AMR_EXAMPLES=OFF")
_amr_require(CLI11 "libcli11-dev, ${or_leave_out}")
_amr_require(fmt "libfmt-dev, ${or_leave_out}")
_amr_require(tomlplusplus "libtomlplusplus-dev, ${or_leave_out}")

add_library(amrcc_app STATIC
  entry.cpp
  folder.cpp
  key_table.cpp
  mesh_settings.cpp
  monitor.cpp
  program.cpp
  progress.cpp
  recorder.cpp
  refinement.cpp
  restart.cpp
  run_file.cpp
  schedule.cpp
  spelling.cpp)
add_library(amrcc::app ALIAS amrcc_app)
set_target_properties(amrcc_app PROPERTIES EXPORT_NAME app POSITION_INDEPENDENT_CODE ON)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT AMR_INSTALL)
  set_target_properties(amrcc_app PROPERTIES EXCLUDE_FROM_ALL ON)  # until something links it
endif()
target_link_libraries(amrcc_app PRIVATE "$<BUILD_INTERFACE:CLI11::CLI11>" fmt::fmt tomlplusplus::tomlplusplus)
# It only reads and reports, and its libraries take a minute to optimise fully. It must notice a NaN whatever flags a
# parent project sets.
target_compile_options(amrcc_app PRIVATE
  -fno-fast-math -ffp-contract=off $<IF:$<OR:$<BOOL:${AMR_SANITIZE}>,$<CONFIG:Debug>>,-O0,-O1>)
# Apart from the rest, so that only a program that uses the ready-made tag links its kernels.
set_source_files_properties(refinement.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

amr_add_kernels(amrcc_app tags.cpp)
# Users must not see its generated header in place of their own.
set_property(TARGET amrcc_app PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
