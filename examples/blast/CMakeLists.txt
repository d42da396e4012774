# A library, so that tests can drive the same simulation. They include "blast/simulation.hpp".
add_library(blast_simulation STATIC settings.cpp simulation.cpp)
target_include_directories(blast_simulation PUBLIC ..)
target_link_libraries(blast_simulation PUBLIC amrcc::app fmt::fmt)
if(AMR_SANITIZE)
  list(APPEND _amr_own_kernel_options -O0)  # even -O1 takes minutes
endif()
amr_add_kernels(blast_simulation kernels.cpp)
amr_embed_text(blast_simulation blast default_run_file default.toml)

add_executable(blast main.cpp)
target_link_libraries(blast PRIVATE blast_simulation)
