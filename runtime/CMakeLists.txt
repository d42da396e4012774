add_library(amrcc_runtime STATIC
  device/cpu_jobs.cpp
  device/cpu_launch.cpp
  device/cpu_memory.cpp
  device/cpu_threads.cpp
  device/device.cpp
  device/host_memory.cpp
  mesh/layout.cpp
  mesh/new_levels.cpp
  halo/block_table.cpp
  halo/job_writer.cpp
  halo/planner.cpp
  halo/planner_levels.cpp
  halo/plans.cpp
  halo/storage.cpp
  field/exact_sum.cpp
  field/field_handle.cpp
  field/field_state.cpp
  field/launch.cpp
  field/mesh.cpp
  field/mesh_state.cpp
  field/reduction.cpp)
add_library(amrcc::runtime ALIAS amrcc_runtime)
set_target_properties(amrcc_runtime PROPERTIES EXPORT_NAME runtime POSITION_INDEPENDENT_CODE ON)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(amrcc_runtime PROPERTIES SYSTEM ON)
endif()
target_compile_features(amrcc_runtime PUBLIC cxx_std_20)
target_include_directories(amrcc_runtime
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE .)
target_link_libraries(amrcc_runtime PRIVATE OpenMP::OpenMP_CXX)
# Fast without a build type too, and with exact arithmetic whatever flags a parent project sets.
target_compile_options(amrcc_runtime PRIVATE
  $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-fast-math -ffp-contract=off -fno-trapping-math)
