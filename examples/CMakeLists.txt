set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The tests read the PTX that nvcc then leaves.
if(BUILD_TESTING)
  set(_amr_own_nvcc_options --keep)
endif()

add_subdirectory(support)
add_subdirectory(advection)
add_subdirectory(blast)
add_subdirectory(dendrite)
add_subdirectory(diffusion)
if(AMR_SOLVER)
  add_subdirectory(les)
endif()
