if(NOT TARGET amrcc::amrcc)
  message(FATAL_ERROR "The tests need amrcc itself. With AMR_COMPILER=OFF, set BUILD_TESTING=OFF too")
endif()
_amr_require(GTest "libgtest-dev and libgmock-dev, or set BUILD_TESTING=OFF")
_amr_require(Python3 python3 3.11 COMPONENTS Interpreter)
include(GoogleTest)

get_target_property(cuda_mode amrcc::runtime AMR_CUDA)

# Runs a command on the build's kind of GPU. It is skipped if a real one is missing. The emulator runs it a second time,
# with the 64 lanes of AMD's warps.
function(add_cuda_test name)
  if(NOT cuda_mode)
    return()
  endif()
  add_test(NAME cuda.${name} COMMAND ${ARGN})
  set_tests_properties(cuda.${name} PROPERTIES ENVIRONMENT AMR_DEVICE=${amr_gpu} LABELS cuda)
  if(cuda_mode STREQUAL "EMULATE" AND NOT name MATCHES "fails_without|bundle")
    add_test(NAME cuda.${name}.64_lanes COMMAND ${ARGN})
    set_tests_properties(cuda.${name}.64_lanes PROPERTIES ENVIRONMENT "AMR_DEVICE=cuda;AMR_EMULATED_LANES=64" LABELS "cuda;long")
  elseif(cuda_mode STREQUAL "OPENMP" AND NOT offloads_to_gpu)
    set_property(TEST cuda.${name} APPEND PROPERTY ENVIRONMENT OMP_TARGET_OFFLOAD=mandatory)
  elseif(NOT cuda_mode STREQUAL "EMULATE")
    set_tests_properties(cuda.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "cannot start: there is no")
  endif()
endfunction()

# `tools/test` builds the target quick_tests, and runs the tests that lack the label `long`. The sanitized build runs
# those that lack the label `slow`.
function(label_long)
  foreach(name IN LISTS ARGN)
    if(TEST ${name})
      set_property(TEST ${name} APPEND PROPERTY LABELS long)
    endif()
  endforeach()
endfunction()

# Continuous integration has no time for these. Each has a cheaper relative that it runs.
function(label_exhaustive)
  foreach(name IN LISTS ARGN)
    if(TEST ${name})
      set_property(TEST ${name} APPEND PROPERTY LABELS long exhaustive)
    endif()
  endforeach()
endfunction()

# A command that takes the number of ranks next, as a list and as one string. Both are empty without MPI.
set(mpirun "")
if(amr_has_mpi)
  # Open MPI never frees what it allocates at its start.
  set(mpirun env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_odls_base_sigkill_timeout=0
    OMP_NUM_THREADS=1 ASAN_OPTIONS=detect_leaks=0 "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG})
endif()
list(JOIN mpirun " " mpirun_words)

add_subdirectory(layers)
add_subdirectory(model)
add_subdirectory(property)
add_subdirectory(unit)
add_subdirectory(particles)
add_subdirectory(contract)
add_subdirectory(cuda)
add_subdirectory(solver)
add_subdirectory(ports)
add_subdirectory(app)
if(amr_has_mpi)
  add_subdirectory(ranks)
endif()
# These try the compiler, which is never sanitized.
if(NOT AMR_SANITIZE)
  add_subdirectory(lit)
  add_subdirectory(random)
endif()
if(amr_has_hdf5)
  add_subdirectory(files)
  add_subdirectory(package)
  if(NOT AMR_SANITIZE)
    add_subdirectory(manual)
  endif()
  if(AMR_EXAMPLES)
    add_subdirectory(examples)
    add_subdirectory(les)
  endif()
else()
  message(WARNING "Without HDF5, the tests of files, of the package, of the manual and of the examples are left out")
endif()
if(cuda_mode AND AMR_BENCHMARKS)
  add_subdirectory(../tools/bundle bundle)
endif()

add_custom_target(quick_tests)
foreach(target advection app_tests blast contract_channel contract_heat contract_order contract_tank dendrite diffusion
    figure_writer file_tests file_writer manual_programs mhd netcdf_program particle_tests property_tests rank_endings rank_tests
    solver_tests unit_tests)
  if(TARGET ${target})
    add_dependencies(quick_tests ${target})
  endif()
endforeach()
