# Finds a package, or stops and names the Debian package that has it. Further arguments go to find_package.
macro(_amr_require name debian_package)
  find_package(${name} ${ARGN} QUIET)
  if(NOT ${name}_FOUND)
    message(FATAL_ERROR "amrcc needs ${name}, which was not found. On Debian, install ${debian_package}")
  endif()
endmacro()

# The same for a library of headers alone, whose folder goes into `variable`. Further arguments go to find_path.
function(_amr_require_header variable header debian_package)
  find_path(${variable} ${header} ${ARGN})
  if(NOT ${variable})
    message(FATAL_ERROR "amrcc needs ${header}, which was not found. On Debian, install ${debian_package}")
  endif()
endfunction()
