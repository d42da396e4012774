# A sanitized build runs only a few steps on a few blocks.
if(AMR_SANITIZE)
  set(AMR_COMPACT ON)
  list(APPEND _amr_own_kernel_options -O0)
  list(APPEND _amr_own_cuda_options -O0)
endif()

set(model_sources earthquake.cpp earth/earth.cpp earth/geography.cpp earth/rock.cpp input/chart.cpp input/layers.cpp
  input/material.cpp input/places.cpp input/relief.cpp input/rows.cpp input/settings.cpp input/sources.cpp
  input/stations.cpp input/volume.cpp)
add_executable(seismic ${model_sources}
  absorption.cpp excitation.cpp growth.cpp main.cpp receivers.cpp refinement.cpp sea.cpp wavefield.cpp zones.cpp
  results/maps.cpp results/plot.cpp results/sac.cpp results/seismograms.cpp)
target_link_libraries(seismic PRIVATE example_formats)
target_compile_options(seismic PRIVATE $<IF:$<OR:$<BOOL:${AMR_SANITIZE}>,$<CONFIG:Debug>>,-O0,-O1>)  # the time is in the kernels
amr_add_kernels(seismic FUSE_MULTIPLY_ADD EDGES 16 kernels/absorber.cpp kernels/bedrock.cpp)
amr_add_kernels(seismic FUSE_MULTIPLY_ADD EDGES 16,32 kernels/elastic.cpp kernels/stored_absorber.cpp
                                                      kernels/stored_absorber_push.cpp kernels/water.cpp)
amr_add_kernels(seismic FUSE_MULTIPLY_ADD EDGES 16,32,64 kernels/motion.cpp kernels/stored.cpp)
amr_add_kernels(seismic COMPACT kernels/setup.cpp)
amr_embed_text(seismic seismic default_run_file default.toml)
