find_program(AMR_FILECHECK FileCheck HINTS /usr/lib/llvm-19/bin)
find_program(AMR_LIT NAMES lit.py lit HINTS /usr/lib/llvm-19/build/utils/lit)
if(NOT AMR_FILECHECK OR NOT AMR_LIT)
  message(FATAL_ERROR "The tests need FileCheck and lit. On Debian, install llvm-19-tools, or set BUILD_TESTING=OFF")
endif()
cmake_path(GET AMR_FILECHECK PARENT_PATH llvm_tools)
# The tests try both compilers, whichever builds the project.
foreach(CMAKE_CXX_COMPILER_ID GNU Clang)
  _amr_kernel_options(options OFF OFF)
  list(JOIN options " " options)
  string(APPEND options " -w")
  list(APPEND kernel_options "-D${CMAKE_CXX_COMPILER_ID}_options=${options}")
endforeach()

_amr_nvcc_flags(nvcc_options OFF)
list(JOIN nvcc_options " " nvcc_options)
set(nvcc "")
if(cuda_mode STREQUAL "ON")
  set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}")
endif()

foreach(suite cuda diagnostics footprints generated programs)
  add_test(NAME lit.${suite} COMMAND Python3::Interpreter "${AMR_LIT}" --verbose --workers 1
    "-Damrcc=$<TARGET_FILE:amrcc::amrcc>" "-Druntime=$<TARGET_FILE:amrcc::runtime>" "-Dcxx=${CMAKE_CXX_COMPILER}"
    ${kernel_options} "-Dnvcc=${nvcc}" "-Dexamples=$<$<BOOL:${AMR_EXAMPLES}>:${PROJECT_BINARY_DIR}/examples>"
    "-Dnvcc_options=${nvcc_options}"
    "-Dllvm_tools=${llvm_tools}" "-Doutput=${CMAKE_CURRENT_BINARY_DIR}/${suite}"
    "${CMAKE_CURRENT_SOURCE_DIR}/${suite}")
endforeach()
label_long(lit.cuda)
