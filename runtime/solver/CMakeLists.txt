# A library of its own, since its kernels need amrcc and the rest of the runtime does not.
add_library(amrcc_solver STATIC coarsening.cpp iteration.cpp multigrid.cpp orthomin.cpp poisson.cpp)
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
amr_add_kernels(amrcc_solver stencils.cpp vectors.cpp)
# Users must not see its generated headers in place of their own.
set_property(TARGET amrcc_solver PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
