# Users' projects, built from scratch.
if(NOT AMR_INSTALL)
  return()
endif()
set(cases "")
set(link_flags "")
if(AMR_SANITIZE)
  set(link_flags -fsanitize=address,undefined)
else()
  list(APPEND cases DebianPackage Fetched FindPackage Makefile MissingPackages)
endif()
set(python "")
if(TARGET amrcc_python AND NOT AMR_SANITIZE)
  set(python "${AMR_PYTHON_WITH_H5PY}")
  list(APPEND cases Pip)
endif()
if(cuda_mode STREQUAL "EMULATE")
  list(APPEND cases Emulated)
endif()

foreach(case IN LISTS cases)
  add_test(NAME package.${case} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py ${case})
  set(environment
      "AMR_TEST_CMAKE=${CMAKE_COMMAND}" "AMR_TEST_CXX=${CMAKE_CXX_COMPILER}" "AMR_TEST_CUDA=${cuda_mode}"
      "AMR_TEST_AMRCC=$<TARGET_FILE:amrcc::amrcc>" "AMR_TEST_BUILD=${PROJECT_BINARY_DIR}" "AMR_TEST_LINK=${link_flags}"
      "AMR_TEST_EXAMPLES=$<BOOL:${AMR_EXAMPLES}>" "AMR_TEST_MPIRUN=${mpirun_words}" "AMR_TEST_PYTHON=${python}")
  set_tests_properties(package.${case} PROPERTIES ENVIRONMENT "${environment}" COST 50)
endforeach()
# They install, or build, every example.
label_long(package.DebianPackage package.Fetched package.FindPackage package.Makefile package.MissingPackages)
label_exhaustive(package.Fetched package.FindPackage package.Makefile package.Pip)
