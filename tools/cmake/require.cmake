# Finds a package, or stops and names the Debian package that has it. Further arguments go to find_package.
macro(_amr_require name debian_package)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "amrcc needs ${name}, which was not found. On Debian, install ${debian_package}")
  endif()
endmacro()
