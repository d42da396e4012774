# Compiles CUDA sources, for amrcc's own build and for its users'.
#
# CMake's language CUDA is left off: a subproject cannot enable it for its parent, and it would hand the target's C++
# flags to nvcc. Instead a command has nvcc make each object file, and so for Clang with HIP and OpenMP.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

if(DEFINED ENV{CUDAFLAGS})
  set(CMAKE_CUDA_FLAGS "$ENV{CUDAFLAGS}" CACHE STRING "Flags for nvcc")
endif()
set(AMR_GPU_FLAGS "" CACHE STRING "Flags for the Clang that compiles HIP or OpenMP device code")

set(_amr_emulator_options -DAMR_DETAIL_EMULATE_CUDA -O1 -ffp-contract=off CACHE INTERNAL "")

# Finds the toolkit, and heeds the ways in which CMake's users name an nvcc.
macro(_amr_find_cuda_toolkit)
  set(_amr_nvcc ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX})
  if(_amr_nvcc AND NOT DEFINED CUDAToolkit_ROOT)
    list(GET _amr_nvcc 0 _amr_nvcc)
    cmake_path(SET CUDAToolkit_ROOT NORMALIZE "${_amr_nvcc}/../..")
  endif()
  # For a project that asks for CMake 3.25, that version's module fails on a toolkit without nvToolsExt, as CUDA 13 is.
  set(_amr_minimum ${CMAKE_MINIMUM_REQUIRED_VERSION})
  set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
  # Kernels take more than 4 KiB of parameters, and earlier versions miscompile designated initialisers.
  find_package(CUDAToolkit 12.4 QUIET)
  set(CMAKE_MINIMUM_REQUIRED_VERSION ${_amr_minimum})
endmacro()

# nvcc's flags for a value of CMAKE_CUDA_ARCHITECTURES.
function(_amr_architecture_flags result)
  set(flags "")
  if(NOT ARGN)
    set(ARGN 75-virtual)  # nvcc 12 would choose an older GPU than kernels need
  endif()
  foreach(architecture IN LISTS ARGN)
    if(architecture MATCHES "^(all|all-major|native)$")
      list(APPEND flags -arch=${architecture})
    elseif(architecture MATCHES "^([0-9]+[af]?)(-real|-virtual)?$")
      set(generate --generate-code=arch=compute_${CMAKE_MATCH_1},code=)
      if(NOT CMAKE_MATCH_2 STREQUAL "-virtual")
        list(APPEND flags ${generate}sm_${CMAKE_MATCH_1})
      endif()
      if(NOT CMAKE_MATCH_2 STREQUAL "-real")
        list(APPEND flags ${generate}compute_${CMAKE_MATCH_1})
      endif()
    elseif(architecture)
      message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES holds '${architecture}', but takes numbers such as 90, 90-real "
                          "or 90-virtual, or one of all, all-major and native")
    endif()
  endforeach()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# The flags that every CUDA source of amrcc's needs. A call of host code would otherwise lose its store, with a warning.
function(_amr_nvcc_flags result fuse)
  set(flags -std=c++20 --expt-relaxed-constexpr --extended-lambda -Werror cross-execution-space-call -ftz=true
            -Wno-deprecated-gpu-targets -w)
  if(fuse)
    list(APPEND flags -fmad=true)
  else()
    list(APPEND flags -fmad=false)
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# The GPUs that a target is built for: its own, the project's, or else those of amrcc. <language> is CUDA or HIP.
function(_amr_architectures result target language)
  get_target_property(architectures ${target} ${language}_ARCHITECTURES)
  if(NOT architectures AND DEFINED CMAKE_${language}_ARCHITECTURES)
    set(architectures ${CMAKE_${language}_ARCHITECTURES})
  elseif(NOT architectures)
    get_target_property(architectures amrcc::runtime AMR_${language}_ARCHITECTURES)
  endif()
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()

# _amr_gpu_command(<result> <target> <fuse> [-I flags, or @file with flags]...)
#
# The command that compiles a CUDA source to an object, up to the names of those two.
function(_amr_gpu_command result target fuse)
  get_target_property(mode amrcc::runtime AMR_CUDA)
  if(mode STREQUAL "ON")
    _amr_architectures(architectures ${target} CUDA)
    _amr_architecture_flags(architecture_flags ${architectures})
    _amr_nvcc_flags(flags ${fuse})
    separate_arguments(users UNIX_COMMAND "${CMAKE_CUDA_FLAGS}")
    list(TRANSFORM ARGN REPLACE "^@" "-Xcompiler;@" OUTPUT_VARIABLE given)
    set(command "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CXX_COMPILER}" ${users} ${architecture_flags} ${flags}
      ${given} ${_amr_own_nvcc_options} -Xcompiler=-fPIC,-ffp-contract=off -c)
  elseif(mode STREQUAL "EMULATE")
    set(command "${CMAKE_CXX_COMPILER}" ${ARGN} -std=c++20 -fPIC -w ${_amr_emulator_options} -c -x c++)
  else()
    get_target_property(path amrcc::runtime AMR_GPU_COMPILER)
    get_target_property(flags amrcc::runtime AMR_GPU_FLAGS)
    if(mode STREQUAL "HIP")
      _amr_architectures(architectures ${target} HIP)
      list(TRANSFORM architectures PREPEND --offload-arch=)
      list(APPEND flags ${architectures})
    endif()
    separate_arguments(users UNIX_COMMAND "${AMR_GPU_FLAGS}")
    set(command "${path}" ${ARGN} -std=c++20 -O3 -fPIC -w -fno-fast-math -fno-math-errno
      -ffp-contract=$<IF:$<BOOL:${fuse}>,fast,off> ${flags} ${users})
  endif()
  set(${result} ${command} PARENT_SCOPE)
endfunction()

# _amr_add_cuda_source(<target> <source> <output> <fuse> <made> [-I flags, or @file with flags]...)
#
# Adds a CUDA source to a target, as the runtime's property AMR_CUDA says. nvcc or Clang writes the object <output>, and
# <made> gets it.
function(_amr_add_cuda_source target source output fuse made)
  get_target_property(mode amrcc::runtime AMR_CUDA)
  set(${made} "" PARENT_SCOPE)
  if(mode STREQUAL "EMULATE")
    target_sources(${target} PRIVATE "${source}")
    _amr_set_source_options(${target} "${source}" ${_amr_emulator_options} ${_amr_own_cuda_options})
    return()
  endif()
  _amr_gpu_command(command ${target} ${fuse} ${ARGN})
  cmake_path(GET source FILENAME name)
  cmake_path(GET output PARENT_PATH folder)
  add_custom_command(OUTPUT "${output}"
    COMMAND ${command} "${source}" -o "${output}" -MD -MF "${output}.d"
    DEPENDS "${source}"
    DEPFILE "${output}.d"
    WORKING_DIRECTORY "${folder}"
    COMMENT "Compiling ${name} for the GPU"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
  _amr_set_source_properties(${target} "${output}" EXTERNAL_OBJECT ON GENERATED ON)
  set(${made} "${output}" PARENT_SCOPE)
endfunction()

cmake_policy(POP)
