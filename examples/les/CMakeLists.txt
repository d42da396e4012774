# A sanitized build runs only a few steps on a few blocks.
if(AMR_SANITIZE)
  set(AMR_COMPACT ON)
  list(APPEND _amr_own_kernel_options -O0)
  list(APPEND _amr_own_cuda_options -O0)
endif()

# A library, so that tests and benchmarks can drive the same flow. They include "les/flow.hpp".
add_library(les_simulation STATIC
  atmosphere.cpp averages.cpp fields.cpp flow.cpp forcing.cpp moisture.cpp open_sides.cpp records.cpp series.cpp
  settings.cpp tracers.cpp walls.cpp weather.cpp
  radiation/facets.cpp radiation/radiosity.cpp radiation/sky.cpp radiation/street_maps.cpp radiation/sun.cpp
  radiation/surfaces.cpp
  site/obstacles.cpp site/site.cpp site/sounding.cpp)
target_include_directories(les_simulation PUBLIC ..)
target_link_libraries(les_simulation PUBLIC example_formats amrcc::solver)
# The time is in the kernels.
target_compile_options(les_simulation PRIVATE $<$<COMPILE_LANGUAGE:CXX>:$<IF:$<OR:$<BOOL:${AMR_SANITIZE}>,$<CONFIG:Debug>>,-O0,-O1>>)
amr_add_kernels(les_simulation kernels/correction.cpp kernels/momentum_2d.cpp
                               kernels/momentum_plain.cpp kernels/scalars.cpp kernels/subgrid.cpp kernels/totals.cpp)
amr_add_kernels(les_simulation EDGES 8,16,32 kernels/momentum.cpp kernels/positive.cpp)
amr_add_kernels(les_simulation EDGES 16 kernels/forcing.cpp kernels/kessler.cpp)
amr_add_kernels(les_simulation COMPACT kernels/ground.cpp kernels/open_sides.cpp kernels/rays.cpp kernels/samples.cpp
                                       kernels/setup.cpp kernels/surfaces.cpp kernels/tracers.cpp)
amr_embed_text(les_simulation les default_run_file default.toml)
amr_embed_text(les_simulation les built_in_map city.asc)

# Two optional libraries. -DCMAKE_DISABLE_FIND_PACKAGE_GDAL=ON leaves out the first.
find_package(GDAL QUIET)
if(GDAL_FOUND)
  add_library(les_geotiff STATIC site/geotiff.cpp)
  target_link_libraries(les_geotiff PRIVATE GDAL::GDAL)
else()
  add_library(les_geotiff STATIC site/geotiff_missing.cpp)
endif()
target_include_directories(les_geotiff PRIVATE ..)
target_compile_features(les_geotiff PRIVATE cxx_std_20)
target_link_libraries(les_geotiff PRIVATE fmt::fmt)
target_link_libraries(les_simulation PRIVATE les_geotiff)
message(STATUS "les: GDAL is found: ${GDAL_FOUND}")

set(LES_RRTMGP "" CACHE PATH "The prefix in which RTE-RRTMGP and its tables are installed, or empty")
if(LES_RRTMGP)
  set(table "${LES_RRTMGP}/share/rte-rrtmgp/rrtmgp-gas-lw-g256.nc")
  if(NOT EXISTS "${table}")
    message(FATAL_ERROR "LES_RRTMGP is '${LES_RRTMGP}', but there is no '${table}'")
  endif()
  enable_language(Fortran)
  find_path(LES_NETCDF_MODULE netcdf.mod REQUIRED)
  find_library(LES_NETCDF_FORTRAN netcdff REQUIRED)
  add_library(les_rrtm STATIC radiation/rrtm.f90)
  set_target_properties(les_rrtm PROPERTIES COMPILE_OPTIONS "-I${LES_NETCDF_MODULE}" Fortran_MODULE_DIRECTORY modules)
  target_include_directories(les_rrtm PRIVATE "${LES_RRTMGP}/include")
  target_link_libraries(les_rrtm PRIVATE "${LES_RRTMGP}/lib/librrtmgp.so" "${LES_RRTMGP}/lib/librte.so" "${LES_NETCDF_FORTRAN}"
    ${CMAKE_Fortran_IMPLICIT_LINK_LIBRARIES})
  target_sources(les_simulation PRIVATE radiation/rrtm.cpp)
  target_compile_definitions(les_simulation PRIVATE LES_RRTMGP_TABLE="${table}")
  target_link_libraries(les_simulation PRIVATE les_rrtm)
else()
  target_sources(les_simulation PRIVATE radiation/rrtm_missing.cpp)
endif()

add_executable(les main.cpp)
target_link_libraries(les PRIVATE les_simulation)
