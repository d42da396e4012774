add_library(amrcc_runtime STATIC
  device/counters.cpp
  device/device.cpp
  device/host_memory.cpp
  device/launcher.cpp
  device/profile.cpp
  device/total.cpp
  device/cpu/caching.cpp
  device/cpu/crowding.cpp
  device/cpu/jobs.cpp
  device/cpu/launch.cpp
  device/cpu/memory.cpp
  device/cpu/particles.cpp
  device/cpu/threads.cpp
  device/cpu/traps.cpp
  comm/comm.cpp
  mesh/changes.cpp
  mesh/curve.cpp
  mesh/fine_faces.cpp
  mesh/forest.cpp
  mesh/layers.cpp
  mesh/layout.cpp
  mesh/partition.cpp
  mesh/selection.cpp
  mesh/block_allocator.cpp
  mesh/spreading.cpp
  mesh/tiers.cpp
  halo/block_table.cpp
  halo/exchange.cpp
  halo/job_writer.cpp
  halo/plan.cpp
  halo/planner.cpp
  halo/planner_divergence.cpp
  halo/planner_levels.cpp
  halo/plans.cpp
  halo/storage.cpp
  halo/varying_boundaries.cpp
  field/faults.cpp
  field/field_state.cpp
  field/mesh_state.cpp
  field/planned_layout.cpp
  field/region.cpp
  field/regrid.cpp
  field/sample_store.cpp
  launch/bindings.cpp
  launch/chain.cpp
  launch/checks.cpp
  launch/execute.cpp
  launch/launch.cpp
  launch/recording.cpp
  launch/reduction.cpp
  launch/upper_points.cpp
  probes/gather.cpp
  probes/probes.cpp
  probes/sources.cpp
  probes/stations.cpp
  particles/deposits.cpp
  particles/launch.cpp
  particles/particles_state.cpp
  particles/routes.cpp
  particles/store.cpp
  subcycle/arrangement.cpp
  subcycle/increments.cpp
  subcycle/interpolation.cpp
  subcycle/links.cpp
  subcycle/outline.cpp
  subcycle/stepper.cpp
  api/field.cpp
  api/mesh.cpp
  api/particles.cpp
  api/subcycle.cpp)
get_target_property(sources amrcc_runtime SOURCES)
list(REMOVE_ITEM sources device/cpu/jobs.cpp)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP core)
# Its functions on vectors are all inlined, so it does not matter how a call would pass them.
set_source_files_properties(device/cpu/jobs.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
set_target_properties(amrcc_runtime PROPERTIES UNITY_BUILD_MODE GROUP)
add_library(amrcc::runtime ALIAS amrcc_runtime)
set_target_properties(amrcc_runtime PROPERTIES EXPORT_NAME runtime POSITION_INDEPENDENT_CODE ON)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(amrcc_runtime PROPERTIES SYSTEM ON)
endif()
target_compile_features(amrcc_runtime PUBLIC cxx_std_20)
target_include_directories(amrcc_runtime
  PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE .)
target_link_libraries(amrcc_runtime PRIVATE ${amr_gpu_libraries} ${amr_openmp_libraries} OpenMP::OpenMP_CXX)
# The forest is searched by counting bits. Every x86-64 processor since 2008 has an instruction for that.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(amrcc_runtime PRIVATE -mpopcnt)
endif()
# Fast without a build type too, and with exact arithmetic whatever flags a parent project sets.
target_compile_options(amrcc_runtime PRIVATE
  $<$<NOT:$<CONFIG:Debug>>:$<IF:$<BOOL:${AMR_SANITIZE}>,-Og,-O3>> -fno-fast-math -ffp-contract=off -fno-trapping-math)

# Apart from the rest, as MPI and CUDA are, so that a program that writes no files links none of their libraries.
set(io_sources
  io/checkpoint_format.cpp
  io/checkpoint_load.cpp
  io/checkpoint_save.cpp
  io/csv.cpp
  io/disk.cpp
  io/listing.cpp
  io/layered_grid.cpp
  io/own_files.cpp
  io/particle_columns.cpp
  io/particle_snapshot.cpp
  io/saved_particles.cpp
  io/saved_mesh.cpp
  io/series.cpp
  io/shared_file.cpp
  io/slices.cpp
  io/snapshot.cpp
  io/stop_signals.cpp)
target_link_libraries(amrcc_runtime PRIVATE PNG::PNG ZLIB::ZLIB Threads::Threads)
if(amr_has_hdf5)
  list(APPEND io_sources io/hdf5.cpp)
  # By their files, since finding HDF5 again in a user's project would need a C compiler there.
  target_include_directories(amrcc_runtime SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
  target_link_libraries(amrcc_runtime PRIVATE ${HDF5_C_LIBRARIES})
else()
  list(APPEND io_sources io/hdf5_missing.cpp)
endif()
target_sources(amrcc_runtime PRIVATE ${io_sources})
set_source_files_properties(${io_sources} PROPERTIES UNITY_GROUP io)

# NetCDF brings many libraries of its own, which only a program that uses it should load.
if(amr_has_netcdf)
  set(netcdf_sources io/netcdf/file.cpp io/netcdf/grid.cpp io/netcdf/gridded.cpp io/netcdf/growing_file.cpp
    io/netcdf/read.cpp)
  target_include_directories(amrcc_runtime SYSTEM PRIVATE ${NetCDF_INCLUDE_DIR})
  target_link_libraries(amrcc_runtime PRIVATE ${NetCDF_LIBRARY})
else()
  set(netcdf_sources io/netcdf/missing.cpp)
endif()
target_sources(amrcc_runtime PRIVATE ${netcdf_sources})
set_source_files_properties(${netcdf_sources} PROPERTIES UNITY_GROUP netcdf)

# Apart again, so that only a program that draws pictures holds the font.
set(picture_sources
  io/picture/arrows.cpp
  io/picture/canvas.cpp
  io/picture/figure.cpp
  io/picture/marks.cpp
  io/picture/plot.cpp
  io/picture/ticks.cpp
  io/picture/write_png.cpp)
set_source_files_properties(${picture_sources} PROPERTIES UNITY_GROUP picture)
set(embed_font "${PROJECT_SOURCE_DIR}/tools/cmake/embed_font.cmake")
set(font_source "${CMAKE_CURRENT_BINARY_DIR}/font_file.cpp")
add_custom_command(OUTPUT "${font_source}" DEPENDS "${AMR_FONT}" "${embed_font}" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DFONT=${AMR_FONT}" "-DOUTPUT=${font_source}" -P "${embed_font}")
set_source_files_properties("${font_source}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
# Each of these two compiles a library, which then need not be compiled again when other files change.
set_source_files_properties(io/picture/rasterizer.cpp PROPERTIES UNITY_GROUP rasterizer)
set_source_files_properties(io/series_index.cpp PROPERTIES UNITY_GROUP json)
target_sources(amrcc_runtime PRIVATE ${picture_sources} "${font_source}" io/picture/rasterizer.cpp io/series_index.cpp)
target_include_directories(amrcc_runtime SYSTEM PRIVATE
  "${AMR_JSON_INCLUDE_DIR}" "${AMR_STB_INCLUDE_DIR}" "${AMR_UTF8_INCLUDE_DIR}")

if(amr_has_mpi)
  set(mpi_sources comm/mpi_file.cpp comm/mpi_life.cpp comm/mpi_ring.cpp comm/mpi_comm.cpp)
  target_sources(amrcc_runtime PRIVATE ${mpi_sources})
  set_source_files_properties(${mpi_sources} PROPERTIES UNITY_GROUP mpi)
  target_link_libraries(amrcc_runtime PRIVATE MPI::MPI_CXX)
  target_link_options(amrcc_runtime INTERFACE "LINKER:--undefined=amr_detail_find_mpi")
endif()

# amr_add_kernels builds the user's CUDA code to match.
set_target_properties(amrcc_runtime PROPERTIES AMR_CUDA ${amr_cuda_mode}
  AMR_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" AMR_HIP_ARCHITECTURES "${CMAKE_HIP_ARCHITECTURES}"
  AMR_GPU_COMPILER "${amr_gpu_compiler}" AMR_GPU_FLAGS "${amr_gpu_flags}"
  EXPORT_PROPERTIES "AMR_CUDA;AMR_CUDA_ARCHITECTURES;AMR_HIP_ARCHITECTURES;AMR_GPU_COMPILER;AMR_GPU_FLAGS")
if(amr_cuda_mode STREQUAL "OFF")
  return()
endif()

set(cuda_sources
  device/cuda/calls.cpp
  device/cuda/graphs.cpp
  device/cuda/jobs.cpp
  device/cuda/launch.cpp
  device/cuda/memory.cpp
  device/cuda/particles.cpp
  device/cuda/stream.cpp
  device/cuda/tables.cpp
  device/cuda/tuning.cpp
  device/cuda/uploads.cpp
  api/find_gpu.cpp
  api/self_test.cpp)
target_link_options(amrcc_runtime INTERFACE "LINKER:--undefined=amr_detail_find_gpu")
set(device_sources device/cuda/kernels.cu device/cuda/particle_kernels.cu api/self_test_kernel.cu)
if(amr_cuda_mode STREQUAL "ON")
  list(APPEND cuda_sources device/cuda/driver.cpp)
  target_link_libraries(amrcc_runtime PRIVATE CUDA::cudart_static)
elseif(amr_cuda_mode STREQUAL "HIP")
  set(platform AMR_DETAIL_HIP)
  set(stand_in device/hip/host.cpp)
  set_source_files_properties(${stand_in} PROPERTIES COMPILE_OPTIONS "-D__HIP_PLATFORM_AMD__;-idirafter;${AMR_HIP_INCLUDE_DIR}")
elseif(amr_cuda_mode STREQUAL "OPENMP")
  set(platform AMR_DETAIL_OPENMP)
  set(stand_in device/openmp/host.cpp)
  list(APPEND device_sources device/openmp/target.cu)
  # GCC's library would count no device, and comes first in a program that links OpenMP itself. Options come before that.
  target_link_options(amrcc_runtime INTERFACE
    "LINKER:--push-state,--no-as-needed,${AMR_OFFLOAD_omp_LIBRARY},${AMR_OFFLOAD_omptarget_LIBRARY},--pop-state")
else()
  set(platform AMR_DETAIL_EMULATE_CUDA)
  set(stand_in device/emulator/events.cpp device/emulator/host.cpp device/emulator/process.cpp device/emulator/threads.cpp)
  # Its own gaps between arrays catch overruns, at a quarter of a sanitizer's cost.
  set_source_files_properties(${stand_in} PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
endif()
if(stand_in)
  list(APPEND cuda_sources device/stand_in/graphs.cpp)
  # For that group alone, so that the other files compile the same in every build.
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/amrcc_runtime.dir/Unity/unity_cuda_cxx.cxx"
    PROPERTIES COMPILE_DEFINITIONS ${platform})
endif()
foreach(source IN LISTS device_sources)
  cmake_path(GET source FILENAME name)
  _amr_add_cuda_source(amrcc_runtime "${CMAKE_CURRENT_SOURCE_DIR}/${source}" "${CMAKE_CURRENT_BINARY_DIR}/${name}.o"
    OFF made "-I${PROJECT_SOURCE_DIR}/include" "-I${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
target_sources(amrcc_runtime PRIVATE ${cuda_sources} ${stand_in})
# Apart from the rest, so that a program without CUDA code links none of it.
set_source_files_properties(${cuda_sources} PROPERTIES UNITY_GROUP cuda)
