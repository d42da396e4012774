# Turns the options AMR_MPI, AMR_HDF5 and AMR_NETCDF into `amr_has_mpi` and so on, which are ON or OFF.
macro(_amr_choose_library name debian_package)
  string(TOUPPER "AMR_${name}" option)
  set(${option} AUTO CACHE STRING "AUTO, ON or OFF")
  set_property(CACHE ${option} PROPERTY STRINGS AUTO ON OFF)
  string(TOUPPER "${${option}}" choice)
  string(TOLOWER "amr_has_${name}" result)
  if(NOT choice MATCHES "^(AUTO|ON|OFF|1|0|YES|NO|TRUE|FALSE)$")
    message(FATAL_ERROR "${option} is '${${option}}', but must be AUTO, ON or OFF")
  endif()
  set(${result} OFF)
  if(choice)
    find_package(${name} QUIET ${ARGN})
    if(${name}_FOUND)
      set(${result} ON)
    elseif(NOT choice STREQUAL "AUTO")
      message(FATAL_ERROR "${option} is ON, but ${name} was not found. On Debian, install ${debian_package}")
    endif()
  endif()
  message(STATUS "amrcc: ${name} is ${${result}}")
endmacro()

set(MPI_CXX_SKIP_MPICXX ON)
_amr_choose_library(MPI libopenmpi-dev COMPONENTS CXX)
_amr_choose_library(HDF5 libhdf5-dev 1.10.7 COMPONENTS C)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
_amr_choose_library(NetCDF libnetcdf-dev)
_amr_require(OpenMP "g++, or libomp-19-dev for Clang" COMPONENTS CXX)
# Clang's OpenMP can stand in for GCC's, but not the reverse. So users of a runtime that Clang built get that library.
set(amr_openmp_libraries "")
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(amr_openmp_libraries ${OpenMP_CXX_LIBRARIES})
endif()
_amr_require(ZLIB zlib1g-dev)
_amr_require(PNG libpng-dev)
find_package(Threads REQUIRED)

# These are compiled into the runtime, so an installed amrcc needs none of them.
_amr_require_header(AMR_JSON_INCLUDE_DIR nlohmann/json.hpp nlohmann-json3-dev)
_amr_require_header(AMR_STB_INCLUDE_DIR stb_truetype.h libstb-dev PATH_SUFFIXES stb)
_amr_require_header(AMR_UTF8_INCLUDE_DIR utf8.h libutfcpp-dev PATH_SUFFIXES utf8cpp)
find_file(AMR_FONT DejaVuSans.ttf PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH}
  PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/dejavu share/fonts/truetype
                share/fonts/TTF fonts
  NO_CMAKE_FIND_ROOT_PATH DOC "The TrueType font of pictures")
if(NOT EXISTS "${AMR_FONT}" OR IS_DIRECTORY "${AMR_FONT}")
  message(FATAL_ERROR "amrcc needs a font for its pictures, but AMR_FONT is '${AMR_FONT}'. On Debian, install "
                      "fonts-dejavu-core. Otherwise set AMR_FONT to the path of a TrueType file")
endif()
