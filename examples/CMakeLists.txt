set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_subdirectory(support)
add_subdirectory(advection)
add_subdirectory(blast)
add_subdirectory(dendrite)
add_subdirectory(diffusion)
