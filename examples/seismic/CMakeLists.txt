# A sanitized build runs only a few steps on a few blocks.
if(AMR_SANITIZE)
  set(AMR_COMPACT ON)
  list(APPEND _amr_own_kernel_options -O0)
  list(APPEND _amr_own_cuda_options -O0)
endif()

add_executable(seismic absorption.cpp earthquake.cpp growth.cpp main.cpp plot.cpp refinement.cpp rock.cpp sac.cpp
                       seismograms.cpp settings.cpp surface.cpp wavefield.cpp zones.cpp)
target_include_directories(seismic PRIVATE ..)
target_link_libraries(seismic PRIVATE amrcc::app fmt::fmt)
target_compile_options(seismic PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)  # the time is in the kernels
amr_add_kernels(seismic FUSE_MULTIPLY_ADD EDGES 16 kernels/absorber.cpp kernels/bedrock.cpp)
amr_add_kernels(seismic FUSE_MULTIPLY_ADD EDGES 16,32,64 kernels/basin.cpp kernels/motion.cpp)
amr_add_kernels(seismic COMPACT kernels/setup.cpp)
amr_embed_text(seismic seismic default_run_file default.toml)
