# A library of its own, since its kernels need amrcc and the rest of the runtime does not.
add_library(amrcc_solver STATIC algebraic.cpp coarsening.cpp dense_cpu.cpp dense_grids.cpp float_fields.cpp
  iteration.cpp leaf_equations.cpp multigrid.cpp orthomin.cpp poisson.cpp sharp_cells.cpp)
add_library(amrcc::solver ALIAS amrcc_solver)
set_target_properties(amrcc_solver PROPERTIES EXPORT_NAME solver POSITION_INDEPENDENT_CODE ON)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT AMR_INSTALL)
  set_target_properties(amrcc_solver PROPERTIES EXCLUDE_FROM_ALL ON)  # until something links it
endif()
target_include_directories(amrcc_solver PRIVATE ..)
target_compile_options(amrcc_solver PRIVATE -fno-fast-math -ffp-contract=off $<$<NOT:$<CONFIG:Debug>>:-O1>)
if(AMR_SANITIZE)
  list(APPEND _amr_own_kernel_options -O0)  # its tests then run on the emulator
endif()
if(BUILD_TESTING)
  set(_amr_own_nvcc_options --keep)  # a test reads the PTX
endif()
amr_add_kernels(amrcc_solver links.cpp passages.cpp stencils.cpp vectors.cpp)
# The loops over the dense grids are kernels too, though amrcc does not write them.
_amr_kernel_options(options ${AMR_PORTABLE} OFF)
_amr_set_source_options(amrcc_solver "${CMAKE_CURRENT_SOURCE_DIR}/dense_cpu.cpp" ${options})
if(NOT amr_cuda_mode STREQUAL "OFF")
  _amr_add_cuda_source(amrcc_solver "${CMAKE_CURRENT_SOURCE_DIR}/dense_gpu.cu" "${CMAKE_CURRENT_BINARY_DIR}/dense_gpu.cu.o"
    OFF made "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/runtime")
  target_link_options(amrcc_solver INTERFACE "LINKER:--undefined=amr_detail_run_dense_on_gpu")
endif()
# Users must not see its generated headers in place of their own.
set_property(TARGET amrcc_solver PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
