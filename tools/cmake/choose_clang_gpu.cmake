# Finds what HIP and OpenMP offload need. Clang compiles the device code of both, whatever compiles the rest. Each sets
# `amr_gpu_compiler`, `amr_gpu_flags` and `amr_gpu_libraries`, or stops with what is missing.

macro(_amr_find_gpu_clang option)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    set(AMR_GPU_COMPILER "${CMAKE_CXX_COMPILER}" CACHE FILEPATH "The Clang that compiles HIP or OpenMP device code")
  endif()
  find_program(AMR_GPU_COMPILER NAMES clang++-19 clang++ HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES llvm/bin
    DOC "The Clang that compiles HIP or OpenMP device code")
  if(NOT EXISTS "${AMR_GPU_COMPILER}")
    message(FATAL_ERROR "${option} needs Clang 19 or later. On Debian, install clang-19, or set AMR_GPU_COMPILER")
  endif()
  set(amr_gpu_compiler "${AMR_GPU_COMPILER}")
endmacro()

macro(_amr_find_rocm_device_libraries option)
  find_path(AMR_ROCM_DEVICE_LIBS ocml.bc HINTS ENV ROCM_PATH PATHS /opt/rocm ${CMAKE_PREFIX_PATH} /usr
    PATH_SUFFIXES amdgcn/bitcode lib/amdgcn/bitcode lib/${CMAKE_LIBRARY_ARCHITECTURE}/amdgcn/bitcode
    DOC "The folder of ROCm's device libraries")
  if(NOT EXISTS "${AMR_ROCM_DEVICE_LIBS}/ocml.bc")
    message(FATAL_ERROR "${option} needs ROCm's device libraries. On Debian, install rocm-device-libs, or set "
                        "AMR_ROCM_DEVICE_LIBS to the folder of ocml.bc")
  endif()
  list(APPEND amr_gpu_flags "--rocm-device-lib-path=${AMR_ROCM_DEVICE_LIBS}")
endmacro()

function(_amr_try_gpu_compiler option packages code)
  set(probe "${PROJECT_BINARY_DIR}/CMakeFiles/amr_probe.cu")
  file(WRITE "${probe}" "${code}")
  execute_process(COMMAND "${amr_gpu_compiler}" ${amr_gpu_flags} ${ARGN} "${probe}" -o "${probe}.o"
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE complaint)
  if(failed)
    message(FATAL_ERROR "${option}, but ${amr_gpu_compiler} cannot compile a kernel for that. On Debian, it needs "
                        "${packages}. It says:\n${complaint}")
  endif()
endfunction()

macro(_amr_choose_hip)
  _amr_find_gpu_clang(AMR_HIP)
  find_path(AMR_HIP_INCLUDE_DIR hip/hip_runtime.h HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES include)
  find_library(AMR_HIP_LIBRARY amdhip64 HINTS ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES lib)
  if(NOT AMR_HIP_INCLUDE_DIR OR NOT AMR_HIP_LIBRARY)
    message(FATAL_ERROR "AMR_HIP is ON, but HIP's runtime was not found. On Debian, install libamdhip64-dev, or set the "
                        "environment variable ROCM_PATH")
  endif()
  set(CMAKE_HIP_ARCHITECTURES gfx90a CACHE STRING "The AMD GPUs to compile for")
  cmake_path(GET AMR_HIP_INCLUDE_DIR PARENT_PATH rocm)
  set(amr_gpu_flags -c -x hip "--rocm-path=${rocm}" -DAMR_DETAIL_HIP -fgpu-flush-denormals-to-zero)
  _amr_find_rocm_device_libraries(AMR_HIP)
  set(amr_gpu_libraries "${AMR_HIP_LIBRARY}")
  list(TRANSFORM CMAKE_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE probe_architectures)
  _amr_try_gpu_compiler("CMAKE_HIP_ARCHITECTURES is '${CMAKE_HIP_ARCHITECTURES}'"
    "clang-tools-19, lld-19, and rocm-device-libs that know that GPU"
    "#include <hip/hip_runtime.h>\n__global__ void probe(int* to) { *to = 1; }\n" ${probe_architectures})
endmacro()

# Each source is linked for the device by itself, with -r. Its object then registers its own kernels, and any linker
# takes it.
macro(_amr_choose_offload)
  _amr_find_gpu_clang(AMR_OFFLOAD)
  execute_process(COMMAND "${amr_gpu_compiler}" -print-resource-dir OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE)
  cmake_path(SET folder NORMALIZE "${folder}/../..")
  set(amr_gpu_libraries "")
  foreach(library omp omptarget)
    find_library(AMR_OFFLOAD_${library}_LIBRARY ${library} HINTS "${folder}" PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-unknown-linux-gnu)
    if(NOT AMR_OFFLOAD_${library}_LIBRARY)
      message(FATAL_ERROR "AMR_OFFLOAD needs Clang's lib${library}, which was not found. On Debian, install libomp-19-dev")
    endif()
    list(APPEND amr_gpu_libraries "${AMR_OFFLOAD_${library}_LIBRARY}")
  endforeach()
  set(amr_gpu_flags -r -fopenmp -fopenmp-offload-mandatory -DAMR_DETAIL_OPENMP -Xarch_device -DAMR_DETAIL_ON_DEVICE)
  set(needs "clang-tools-19, lld-19 and libomp-19-dev")
  set(offloads_to_gpu true)
  if(AMR_OFFLOAD MATCHES "^sm_[0-9]+[af]?$")
    _amr_find_cuda_toolkit()
    if(NOT CUDAToolkit_FOUND)
      message(FATAL_ERROR "AMR_OFFLOAD is '${AMR_OFFLOAD}', but the CUDA toolkit was not found. Set CUDAToolkit_ROOT")
    endif()
    cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
    list(APPEND amr_gpu_flags --offload-arch=${AMR_OFFLOAD} "--cuda-path=${toolkit}")
  elseif(AMR_OFFLOAD MATCHES "^gfx[0-9a-f]+(:.*)?$")
    list(APPEND amr_gpu_flags --offload-arch=${AMR_OFFLOAD})
    _amr_find_rocm_device_libraries(AMR_OFFLOAD)
  elseif(AMR_OFFLOAD MATCHES "^[a-z0-9_]+(-[a-z0-9_]+)*$" AND NOT AMR_OFFLOAD MATCHES "^(1|yes|true|on|y)$")
    list(APPEND amr_gpu_flags -fopenmp-targets=${AMR_OFFLOAD})
    if(AMR_OFFLOAD MATCHES "^(x86_64|aarch64)")
      set(offloads_to_gpu false)
      # It serves tests, since the CPU's own back end is faster.
      list(APPEND amr_gpu_flags -O1 -fno-unroll-loops -Xclang -mllvm -Xclang -openmp-opt-disable)
      # The device's code is a shared library there, for which -r leaves out the usual ones.
      foreach(library "${AMR_OFFLOAD_omp_LIBRARY}" -lstdc++ -lm)
        list(APPEND amr_gpu_flags -Xoffload-linker "${library}")
      endforeach()
    endif()
  else()
    message(FATAL_ERROR "AMR_OFFLOAD is '${AMR_OFFLOAD}', but must be a triple such as x86_64-pc-linux-gnu, an "
                        "architecture such as sm_90 or gfx90a, or empty")
  endif()
  if(offloads_to_gpu)
    find_library(AMR_OFFLOAD_DEVICE_LIBRARY omptarget.devicertl HINTS "${folder}")
    if(NOT AMR_OFFLOAD_DEVICE_LIBRARY)
      message(FATAL_ERROR "AMR_OFFLOAD needs Clang's libomptarget.devicertl.a. On Debian, install libomp-19-dev")
    endif()
    list(APPEND amr_gpu_flags "${AMR_OFFLOAD_DEVICE_LIBRARY}" -foffload-lto -fopenmp-assume-no-thread-state -fopenmp-assume-no-nested-parallelism
      -Xarch_device -fdenormal-fp-math-f32=preserve-sign)
  endif()
  list(APPEND amr_gpu_flags -DAMR_DETAIL_OFFLOADS_TO_GPU=${offloads_to_gpu} -x c++)
  _amr_try_gpu_compiler("AMR_OFFLOAD is '${AMR_OFFLOAD}'" "${needs}"
    "void probe(int* to) {\n#pragma omp target teams is_device_ptr(to)\n*to = 1;\n}\n" -fPIC)
endmacro()
